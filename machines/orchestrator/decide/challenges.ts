// The challenger writes more tests for an agent's result before the auditor gates it. It can only add objections.
import { type Finding, denies, limitFindings, warn } from "../../../src/model/findings.js";
import type { PhaseResult } from "../../../src/protocol/messages.js";
import { type RunState, type TaskState, getAttempt } from "../../../src/state/state.js";
import type { Decision } from "./decision.js";

/** Returns the step that follows a result's review, or its report if there is no reviewer. */
export function findStepAfterReview(
  { settings }: RunState,
  task: TaskState,
  reviewed: readonly Finding[] = [],
): "challenge" | "validate" {
  const { work, supplied } = getAttempt(task);
  const wanted = settings.challenger !== undefined && settings.rulebook.rules.fitted !== "off";
  const byAnAgent = task.spec.run === undefined && !supplied && work !== null;
  return wanted && byAnAgent && !denies(reviewed) ? "challenge" : "validate";
}

function warnOfMissingTests({ outcome, work }: PhaseResult): Finding | undefined {
  const unchallenged = "so only the task's own tests were run.";
  if (outcome.kind === "failed") {
    const actual = outcome.findings.map(({ message, actual = "" }) => `${message}\n${actual}`.trim()).join("\n");
    return warn("challenger", `The challenger did not finish, ${unchallenged}`, { actual });
  }
  if (outcome.kind !== "report") {
    return warn("challenger", `The challenger ended with a ${outcome.kind} in place of a report, ${unchallenged}`);
  }
  const actual = outcome.report.summary || undefined;
  return work ? undefined : warn("challenger", `The challenger wrote no tests, ${unchallenged}`, { actual });
}

/** A challenger that fails costs the task nothing. Its files may be half written, so they are not run. */
export function handleChallenge(decision: Decision, task: TaskState, result: PhaseResult): void {
  const warning = warnOfMissingTests(result);
  const data = warning ? { findings: limitFindings([warning]) } : { commit: result.work ?? undefined, findings: [] };
  decision.emitForTask(task, "challenge.submitted", data);
}
