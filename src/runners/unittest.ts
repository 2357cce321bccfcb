import type { RunnerCounts, TestRunner } from "./runner.js";
import { readFirstNumber, readSummaries } from "./summaries.js";

export const unittest: TestRunner = {
  name: "unittest",
  readOutput: (lines) =>
    readSummaries(
      lines,
      [/^Ran \d+ tests? in /, (line) => ({ passed: readFirstNumber(line) })],
      [/^(OK|FAILED) \(\w[\w ]*=/, readOutcome],
    ),
  invocation: /^(coverage run .*-m )?(unittest|manage\.py test)( |$)/,
  command: /unittest/,
  nameFilter: /\s-k[\s=](?!['"]?\^\$)/,
  noSuchTest: /has no attribute 'test/,
  programs: ["python", "python3"],
  shadowFiles: /^(src\/|tests?\/)?(unittest|doctest)(\.py$|\/)|(^|\/)(site|user)customize(\.py$|\/)|\.pth$/,
};

/** The line "Ran 5 tests" counted every test as passed, so this one subtracts those that did not pass. */
function readOutcome(line: string): RunnerCounts {
  const count = (key: string): number => Number(new RegExp(`[(,] ?${key}=(\\d+)`).exec(line)?.[1] ?? 0);
  const failed = count("failures") + count("errors");
  const skipped = count("skipped") + count("expected failures");
  return { passed: -failed - skipped, failed, skipped };
}
