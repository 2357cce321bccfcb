// Reads the counts in a runner's summary lines.
import type { RunnerCounts } from "./runner.js";

export function readFirstNumber(line: string): number {
  return Number(/\d+/.exec(line)?.[0]);
}

/** Reads a line such as "3 passed, 1 failed, 2 skipped". */
export function readCountsInWords(line: string): RunnerCounts {
  const count = (...words: string[]): number =>
    words.reduce((sum, word) => sum + Number(new RegExp(`(\\d+) ${word}`).exec(line)?.[1] ?? 0), 0);
  return {
    passed: count("passed"),
    failed: count("failed", "error"),
    skipped: count("skipped", "todo", "ignored", "xfailed", "expected fail"),
  };
}

/** Reads each line that matches one of the patterns, with the function that stands beside that pattern. */
export function readSummaries(
  lines: readonly string[],
  ...summaries: [RegExp, (line: string) => RunnerCounts][]
): { counts: RunnerCounts[] } {
  return { counts: lines.flatMap((line) => summaries.find(([pattern]) => pattern.test(line))?.[1](line) ?? []) };
}

/** Reads a line such as "5 examples, 1 failure, 2 pending", which starts with the number of all tests. */
export function readExamples(line: string): RunnerCounts {
  const count = (word: string): number => Number(new RegExp(`(\\d+) ${word}`).exec(line)?.[1] ?? 0);
  const [failed, skipped] = [count("failure"), count("pending")];
  return { passed: readFirstNumber(line) - failed - skipped, failed, skipped };
}
