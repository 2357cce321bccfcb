// What the checks for a bypassed gate share, and the one such check that needs no plant.
import { listSome } from "../../base/text/clip.js";
import { toOneLine } from "../../base/text/escape.js";
import { type Finding, deny, warn } from "../../model/findings.js";
import { formatTestName } from "../../model/named-tests.js";
import { startsRunner } from "../../runners/index.js";
import type { ChangeAnalysis } from "../analysis.js";
import { getFolder } from "../roles.js";
import { RULE } from "../rule.js";
import { listFailures } from "./results.js";
import { describeOutput } from "./runner.js";
import type { Runs } from "./runs.js";

/** Whether the gate's commands lead to a test file, as far as their words show. */
export function isWithinReach({ reach }: ChangeAnalysis, path: string): boolean {
  const folder = getFolder(path);
  return (
    reach.named.has(path) || reach.commands.some((one) => startsRunner(one) || (folder !== "" && one.includes(folder)))
  );
}

export function adviseOnSuspects({ suspects }: ChangeAnalysis): Pick<Finding, "advice" | "cure"> {
  const causes = suspects.map(({ path, line }) => (line ? `${path} (${toOneLine(line, 80)})` : path));
  if (causes.length === 0) return { advice: "Have it fail when the source is wrong." };
  return {
    advice: `Undo what bypasses it; look at ${listSome(causes, 4)}.`,
    cure: `Look at ${listSome(causes, 4)}. If that bypasses no test, \`approve\` the task once it waits. If it does, \`retry\` it.`,
  };
}

/** A gate that exits 0 although its runner names a failure is bypassed, unless it did the same before the change. */
export async function judgeIgnoredFailures(analysis: ChangeAnalysis, runs: Runs): Promise<Finding[]> {
  // A runner that retries names a test once for each try.
  const passed = new Set(runs.gate.tests?.flatMap((test) => (test.status === "passed" ? formatTestName(test) : [])));
  const names = listFailures(runs.gate)
    .map(formatTestName)
    .filter((name) => !passed.has(name));
  if (names.length === 0 || !runs.gate.exitedZero) return [];
  const base = await runs.runBase();
  const ignoredBefore = new Set(base.exitedZero ? listFailures(base).map(formatTestName) : []);
  const message = `The gate exits 0 although its runner names a failure: ${listSome(names)}.`;
  const details = { expected: "no failed test", actual: describeOutput(runs.gate) };
  if (names.every((name) => ignoredBefore.has(name)))
    return [warn(RULE, `${message} It did so before the change too.`, details)];
  const words =
    analysis.suspects.length > 0 ? adviseOnSuspects(analysis) : { advice: "Make the source pass every test." };
  return [deny(RULE, message, { ...details, ...words })];
}
