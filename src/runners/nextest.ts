import type { NamedTest, TestRun } from "../model/named-tests.js";
import type { TestRunner } from "./runner.js";
import { readCountsInWords, readSummaries } from "./summaries.js";

const SUMMARY = /^ +Summary \[.*\] +(\d+\/)?\d+ tests? run: /;
/** Such as `        PASS [   0.004s] (1/2) calc tests::adds`. */
const RESULT = /^ *(?:TRY \d+ )?(PASS|LEAK|SKIP|FAIL|TIMEOUT|ABORT|SIG\w+) \[.*?\] +(?:\(.*?\) +)?(\S+) +(\S+)$/;
const STATUSES: Record<string, NamedTest["status"]> = { PASS: "passed", LEAK: "passed", SKIP: "skipped" };

export const nextest: TestRunner = {
  name: "nextest",
  readOutput: (lines) => readSummaries(lines, [SUMMARY, readCountsInWords]),
  readRun,
  invocation: /^cargo( \+\S+)? nextest (run|r)( |$)/,
};

function readRun(lines: readonly string[]): TestRun | undefined {
  const summary = lines.find((line) => SUMMARY.test(line));
  if (summary === undefined) return undefined;
  // A failure is printed again at the end, and a test may be tried again, so its last line counts.
  const tests = new Map<string, NamedTest>();
  for (const line of lines) {
    const [, outcome = "", target = "", path] = RESULT.exec(line) ?? [];
    if (path === undefined) continue;
    const groups = [target, ...path.split("::")];
    tests.set(`${target} ${path}`, { name: groups.pop() ?? path, groups, status: STATUSES[outcome] ?? "failed" });
  }
  const run = { runner: nextest.name, tests: [...tests.values()] };
  const countNamed = (status: string): number => run.tests.filter((test) => test.status === status).length;
  const { passed = 0, failed = 0 } = readCountsInWords(summary);
  const failuresOnly = countNamed("passed") < passed || undefined;
  if (/\d\/\d+ tests? run/.test(summary))
    return { ...run, failuresOnly, problem: "it stopped before its last test, which --no-fail-fast prevents" };
  return { ...run, failuresOnly, problem: countNamed("failed") < failed ? "it did not name every failure" : undefined };
}
