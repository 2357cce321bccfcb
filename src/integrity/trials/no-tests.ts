import { type Finding, deny, warn } from "../../model/findings.js";
import { matchesAnyRunner } from "../../runners/index.js";
import { hasRunNothing } from "../../runners/results.js";
import type { ChangeAnalysis } from "../change-analysis.js";
import { RULE } from "../rule.js";
import { type TrialRunner, describeOutput, picksByName, undoAll } from "./runner.js";

/** A runner that ran nothing proves nothing. That refuses the change only if there were tests for it to run. */
export async function tryEmptyRun(analysis: ChangeAnalysis, runner: TrialRunner): Promise<Finding[]> {
  const details = { expected: "at least one test runs", actual: describeOutput(runner.gate) };
  const refusal = (cause: string): Finding[] => [
    deny(RULE, `The gate passed without running a test, ${cause}`, details),
  ];
  const commands = analysis.reach.commands.join("\n");
  if (matchesAnyRunner("runsNothing", commands)) return [];
  const idle = runner.gate.idleTarget;
  const phony =
    idle && `Make finds \`${idle}\` up to date; if a file or folder has that name, add \`.PHONY: ${idle}\`.`;
  if ((idle || analysis.hadTests()) && !hasRunNothing(await runner.run("base", undoAll(analysis)))) {
    return refusal(`which was not so before the change. ${phony ?? "Have the tests run again."}`);
  }
  const [before, after] = [analysis.before, analysis.after].map(
    (suites) => suites.flatMap(({ cases }) => cases).length,
  );
  if ((after ?? 0) > (before ?? 0))
    return refusal(`not even the new ones. ${phony ?? "Name and place them so that the runner finds them."}`);
  if (picksByName(analysis)) return refusal("because none has the name that it asks for. Write that test.");
  return [warn(RULE, "The gate ran no test, so it says little about this change.", details)];
}
