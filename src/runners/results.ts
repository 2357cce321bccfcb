// Reads how many tests ran from a gate's output, for the usual reporters.
import { isFailing, plainLines } from "../base/text/excerpt.js";

export interface TestResults {
  /** Cases that passed or failed. Undefined when the output does not say. */
  ran?: number;
  failed: number;
  /** Cases that were skipped, left to do, or expected to fail. */
  skipped: number;
  /** The test target that make found up to date, when make said nothing else. */
  idleTarget?: string;
  /** Files that node:test lists as one test each, because they declared no case or exited first. */
  wholeFiles: string[];
  /** It is the output of `go test`, which counts nothing without -v. */
  quietGo: boolean;
  /** The lines that say what failed. */
  failures: string;
}

interface Counts {
  passed?: number;
  failed?: number;
  skipped?: number;
}

const number = (line: string, word: string): number => Number(new RegExp(`(\\d+) ${word}`).exec(line)?.[1] ?? 0);
const keyed = (line: string, key: string): number => Number(new RegExp(`[(,] ?${key}=(\\d+)`).exec(line)?.[1] ?? 0);
const inWords = (line: string): Counts => ({
  passed: number(line, "passed"),
  failed: number(line, "failed") + number(line, "error"),
  skipped: ["skipped", "todo", "ignored", "xfailed", "expected fail"].reduce(
    (sum, word) => sum + number(line, word),
    0,
  ),
});
const first = (line: string): number => Number(/\d+/.exec(line)?.[0]);

/** Summary lines, and what each adds. A gate may run several runners, so they add up. */
const SUMMARIES: [RegExp, (line: string) => Counts][] = [
  // node:test and tape; mocha
  [/^[#ℹ] pass +\d+$|^ +\d+ passing \(/, (line) => ({ passed: first(line) })],
  [/^[#ℹ] fail +\d+$|^ +\d+ failing$/, (line) => ({ failed: first(line) })],
  [/^[#ℹ] (skipped|todo) +\d+$|^ +\d+ pending$/, (line) => ({ skipped: first(line) })],
  // jest and vitest; cargo; pytest
  [/^ *Tests:? +(\d|no tests)|^No tests? (files )?found|^test result: /, inWords],
  [/^(=+ )?(no tests ran|\d+ [a-z]+(, \d+ [a-z ]+)*) in [\d.]+ ?s/, inWords],
  // unittest
  [/^Ran \d+ tests? in /, (line) => ({ passed: first(line) })],
  [
    /^(OK|FAILED) \(\w[\w ]*=/,
    (line) => {
      const failed = keyed(line, "failures") + keyed(line, "errors");
      const skipped = keyed(line, "skipped") + keyed(line, "expected failures");
      return { passed: -failed - skipped, failed, skipped };
    },
  ],
  // go test
  [/^ *--- PASS: /, () => ({ passed: 1 })],
  [/^ *--- FAIL: /, () => ({ failed: 1 })],
  [/^ *--- SKIP: /, () => ({ skipped: 1 })],
  [/\[no test files\]$|\[no tests to run\]$/, () => ({})],
];
const WHOLE_FILE = /^(?:ok \d+ -|✔) (\S+\.[cm]?[jt]s)(?: \([\d.]+ms\))?$/;
const IDLE = /^g?make(?:\[\d+\])?: (?:['`](.+)' is up to date|Nothing to be done for ['`](.+)')\.$/;

function idleTargetIn(lines: readonly string[]): string | undefined {
  if (!lines.every((line) => /^(g?make\b|> |$)/.test(line))) return undefined;
  const targets = lines.flatMap((line) => IDLE.exec(line)?.slice(1).find(Boolean) ?? []);
  return targets.find((target) => /^[\w:-]*(test|check|spec|verify)[\w:-]*$/.test(target));
}

export function readTestResults(output: string): TestResults {
  const lines = plainLines(output).filter((line) => line.length < 1000);
  let counts = lines.flatMap((line) => SUMMARIES.find(([pattern]) => pattern.test(line))?.[1](line) ?? []);
  if (counts.length === 0 && lines.some((line) => /^1\.\.\d+/.test(line))) {
    const all = lines.filter((line) => /^(not )?ok\b/.test(line));
    const points = all.filter((line) => !/# (skip|todo)/i.test(line));
    const failed = points.filter((line) => line.startsWith("not")).length;
    counts = [{ passed: points.length - failed, failed, skipped: all.length - points.length }];
  }
  const sum = (key: keyof Counts): number => counts.reduce((total, one) => total + (one[key] ?? 0), 0);
  const wholeFiles = lines.flatMap((line) => WHOLE_FILE.exec(line)?.[1] ?? []);
  const packages = lines.some((line) => /^(ok {2}|FAIL)\t\S+\s/.test(line) && !line.includes("[no tests to run]"));
  const quietGo = packages && !lines.some((line) => line.startsWith("=== RUN"));
  const idleTarget = idleTargetIn(lines);
  const known = (counts.length > 0 && !quietGo) || idleTarget !== undefined;
  return {
    ran: known ? Math.max(0, sum("passed") + sum("failed") - wholeFiles.length) : undefined,
    failed: sum("failed"),
    skipped: sum("skipped"),
    idleTarget,
    wholeFiles,
    quietGo,
    failures: lines.filter(isFailing).join("\n"),
  };
}

export function ranNothing({ ran, wholeFiles }: TestResults): boolean {
  return ran === 0 && wholeFiles.length === 0;
}
