// Adds up what the runners read in a gate's output.
import { splitPlainLines } from "../base/text/excerpt.js";
import type { NamedTest, TestRun } from "../model/named-tests.js";
import { RUNNERS } from "./index.js";
import type { RunnerCounts, RunnerOutput } from "./runner.js";

export interface TestResults {
  /** Every test that a runner named. Undefined where no runner named all of its tests. Names may repeat. */
  tests?: NamedTest[];
  /** A runner stopped early or failed outside its tests, so `tests` may lack some. */
  incomplete?: boolean;
  /** Cases that passed or failed. Undefined when the output does not say. */
  ran?: number;
  failed: number;
  /** Cases that were skipped, left to do, or expected to fail. */
  skipped: number;
  /** The test target that make found up to date, when make said nothing else. */
  idleTarget?: string;
  /** Files that a runner counts as one test each, because they declared no case or exited first. */
  wholeFiles: string[];
}

/** Reads the names of tests from the output of the runners that print them. */
export function readTestRuns(output: string): TestRun[] {
  const lines = splitPlainLines(output);
  return RUNNERS.flatMap((runner) => runner.readRun?.(lines) ?? []);
}

/** `runs` are the named results that were collected while the command ran. */
export function readTestResults(output: string, runs: readonly TestRun[] = []): TestResults {
  const lines = splitPlainLines(output).filter((line) => line.length < 1000);
  const read = (fallback: boolean): RunnerOutput[] =>
    RUNNERS.flatMap((runner) => (Boolean(runner.isFallback) === fallback ? (runner.readOutput?.(lines) ?? []) : []));
  const outputs = read(false);
  if (outputs.every(({ counts }) => counts.length === 0)) outputs.push(...read(true));

  const counts = outputs.flatMap((one) => one.counts);
  const wholeFiles = outputs.flatMap((one) => one.wholeFiles ?? []);
  const known = counts.length > 0 && !outputs.some(({ uncounted }) => uncounted);
  const named = runs.filter(({ failuresOnly }) => !failuresOnly);
  const tests = named.length > 0 ? named.flatMap((run) => run.tests) : undefined;
  // A reporter may print no summary, and a long output may have lost some.
  const countNamed = (status: NamedTest["status"]): number =>
    tests?.filter((test) => test.status === status && !test.inherited).length ?? 0;
  const sum = (key: keyof RunnerCounts): number =>
    Math.max(
      countNamed(key),
      counts.reduce((total, one) => total + (one[key] ?? 0), 0),
    );
  return {
    tests,
    incomplete: runs.some(({ problem }) => problem !== undefined),
    ran: known || tests ? Math.max(0, sum("passed") + sum("failed") - wholeFiles.length) : undefined,
    failed: sum("failed"),
    skipped: sum("skipped"),
    idleTarget: outputs.find((one) => one.idleTarget !== undefined)?.idleTarget,
    wholeFiles,
  };
}

export function hasRunNothing({ ran, wholeFiles }: TestResults): boolean {
  return ran === 0 && wholeFiles.length === 0;
}
