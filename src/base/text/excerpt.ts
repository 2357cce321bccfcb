import { stripVTControlCharacters } from "node:util";

/** How test runners, compilers and shells say that something failed. */
const FAILING = [
  /^\s*(not ok\b|--- FAIL|FAIL(ED|URE)?\b|ERROR\b|E {2,}|panic:|fatal\b|Traceback|[✖✗✘×●❯] |\d+\) \S)/,
  /\berror(\[\w+\]| TS\d+)?:|\w(Error|Exception)( \[\w+\])?:|\bpanicked at\b|\.\.\. (FAIL(ED)?|ERROR)\b|\bFAILED\b|\*\*\* /,
  /^\s*\S+\.go:\d+:|^\s*\d+:\d+\s+error\b|^_{3,} .+ _{3,}$|\b[Aa]ssertion.{0,40}failed/,
];
const PASSING = /^\s*(ok\b|[✓✔] |--- PASS|PASS(ED)?\b|# Subtest:)|\.\.\. ok$| PASSED\b/;
const LONGEST_LINE = 400;
/** How many lines to keep after one that names a failure. They usually say what was expected and what was found. */
const LINES_AFTER = 14;

export function splitPlainLines(output: string): string[] {
  return stripVTControlCharacters(output).split(/\r?\n/);
}

function isFailing(line: string): boolean {
  const start = line.slice(0, LONGEST_LINE);
  return !PASSING.test(start) && FAILING.some((pattern) => pattern.test(start));
}

/** Shortens a command's output to about `limit` characters. It keeps the lines that say what failed, then both ends. */
export function shortenOutput(output: string, limit: number): string {
  if (output.length <= limit) return output;
  const lines = splitPlainLines(output).map((line) =>
    line.length > LONGEST_LINE ? `${line.slice(0, LONGEST_LINE / 2)} […] ${line.slice(-LONGEST_LINE / 2)}` : line,
  );
  const kept = new Set<number>();
  let used = 0;
  /** Keeps lines in the order given, until this share of the limit is spent. */
  const keep = (numbers: readonly number[], share: number): void => {
    for (const number of numbers) {
      const line = lines[number];
      if (line === undefined || kept.has(number)) continue;
      const noteOfGap = kept.has(number - 1) || kept.has(number + 1) ? 0 : 24;
      if (used + line.length + 1 + noteOfGap > limit * share) return;
      used += line.length + 1 + noteOfGap;
      kept.add(number);
    }
  };
  const all = [...lines.keys()];
  const failing = all.filter((number) => isFailing(lines[number] ?? ""));
  const details = failing.slice(0, 100).flatMap((number) => {
    const following = all.slice(number + 1, number + 1 + LINES_AFTER);
    const end = following.findIndex((next) => PASSING.test(lines[next] ?? ""));
    return end < 0 ? following : following.slice(0, end);
  });
  keep(failing, 0.4);
  keep(details, 0.75);
  keep(all.toReversed(), 0.9);
  keep(all, 1);

  const parts: string[] = [];
  let next = 0;
  for (const number of [...[...kept].sort((a, b) => a - b), lines.length]) {
    if (number > next) parts.push(`[… ${number - next} lines cut …]`);
    if (number < lines.length) parts.push(lines[number] ?? "");
    next = number + 1;
  }
  return parts.join("\n");
}
