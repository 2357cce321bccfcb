import { type TestRun, formatTestName } from "../model/named-tests.js";

interface FailedRun {
  ending: { exit: number | null; output: string };
  runs: readonly TestRun[];
}

/** Numbers are left out, because times, lines, process ids and the number of a checkout differ between two runs. */
function describeFailure({ ending, runs }: FailedRun): string {
  const failed = runs.flatMap(({ tests }) => tests.filter(({ status }) => status === "failed"));
  const dropNumbers = (text = ""): string => text.replace(/\d+/g, "");
  const parts = failed.map((test) => `${formatTestName(test)}\n${dropNumbers(test.message)}`).sort();
  return JSON.stringify([ending.exit, parts.length > 0 ? parts : dropNumbers(ending.output)]);
}

/** Whether two runs of a gate fail the same tests with the same messages, or else have the same output. */
export function failsAlike(one: FailedRun, other: FailedRun): boolean {
  return describeFailure(one) === describeFailure(other);
}
