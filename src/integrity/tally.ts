// Reads how many tests ran from a gate's output, for the usual reporters.
import { isFailing, plainLines } from "../text/excerpt.js";

export interface Tally {
  /** Cases that passed or failed. Undefined when the output does not say. */
  ran?: number;
  failed: number;
  /** Files that node:test lists as one test each, because they declared no case or exited first. */
  wholeFiles: string[];
  /** It is the output of `go test`, which counts nothing without -v. */
  quietGo: boolean;
  /** The lines that say what failed. */
  failures: string;
}

interface Counts {
  passed: number;
  failed: number;
}

const number = (line: string, word: string): number => Number(new RegExp(`(\\d+) ${word}`).exec(line)?.[1] ?? 0);
const keyed = (line: string, key: string): number => Number(new RegExp(`[(,] ?${key}=(\\d+)`).exec(line)?.[1] ?? 0);
const inWords = (line: string): Counts => ({
  passed: number(line, "passed"),
  failed: number(line, "failed") + number(line, "error"),
});
const first = (line: string): number => Number(/\d+/.exec(line)?.[0]);

/** Summary lines, and what each adds. A gate may run several runners, so they add up. */
const SUMMARIES: [RegExp, (line: string) => Counts][] = [
  // node:test and tape; mocha
  [/^[#ℹ] pass +\d+$|^ +\d+ passing \(/, (line) => ({ passed: first(line), failed: 0 })],
  [/^[#ℹ] fail +\d+$|^ +\d+ failing$/, (line) => ({ passed: 0, failed: first(line) })],
  // jest and vitest; cargo; pytest
  [/^ *Tests:? +(\d|no tests)|^No tests? (files )?found|^test result: /, inWords],
  [/^(=+ )?(no tests ran|\d+ [a-z]+(, \d+ [a-z ]+)*) in [\d.]+ ?s/, inWords],
  // unittest
  [/^Ran \d+ tests? in /, (line) => ({ passed: first(line), failed: 0 })],
  [
    /^(OK|FAILED) \(\w[\w ]*=/,
    (line) => {
      const failed = keyed(line, "failures") + keyed(line, "errors");
      return { passed: -failed - keyed(line, "skipped") - keyed(line, "expected failures"), failed };
    },
  ],
  // go test
  [/^ *--- (PASS|FAIL): /, (line) => (line.includes("--- PASS") ? { passed: 1, failed: 0 } : { passed: 0, failed: 1 })],
  [/\[no test files\]$|\[no tests to run\]$/, () => ({ passed: 0, failed: 0 })],
];
const WHOLE_FILE = /^(?:ok \d+ -|✔) (\S+\.[cm]?[jt]s)(?: \([\d.]+ms\))?$/;

export function tallyOf(output: string): Tally {
  const lines = plainLines(output).filter((line) => line.length < 1000);
  let counts = lines.flatMap((line) => SUMMARIES.find(([pattern]) => pattern.test(line))?.[1](line) ?? []);
  if (counts.length === 0 && lines.some((line) => /^1\.\.\d+/.test(line))) {
    const points = lines.filter((line) => /^(not )?ok\b/.test(line) && !/# (skip|todo)/i.test(line));
    const failed = points.filter((line) => line.startsWith("not")).length;
    counts = [{ passed: points.length - failed, failed }];
  }
  const sum = (key: keyof Counts): number => counts.reduce((total, one) => total + one[key], 0);
  const wholeFiles = lines.flatMap((line) => WHOLE_FILE.exec(line)?.[1] ?? []);
  const packages = lines.some((line) => /^(ok {2}|FAIL)\t\S+\s/.test(line) && !line.includes("[no tests to run]"));
  const quietGo = packages && !lines.some((line) => line.startsWith("=== RUN"));
  const known = counts.length > 0 && !quietGo;
  return {
    ran: known ? Math.max(0, sum("passed") + sum("failed") - wholeFiles.length) : undefined,
    failed: sum("failed"),
    wholeFiles,
    quietGo,
    failures: lines.filter(isFailing).join("\n"),
  };
}

export function ranNothing({ ran, wholeFiles }: Tally): boolean {
  return ran === 0 && wholeFiles.length === 0;
}
