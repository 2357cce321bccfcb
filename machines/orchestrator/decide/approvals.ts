// Decides what must wait for a person's approval before it runs, and what that approval covers.
import { BadInput, requireDefined } from "../../../src/base/errors.js";
import type { NextStep } from "../../../src/events/people.js";
import { isCommand } from "../../../src/model/actions.js";
import type { Action } from "../../../src/model/agent-output.js";
import { type Finding, deny } from "../../../src/model/findings.js";
import type { Task } from "../../../src/model/task.js";
import { isApproved } from "../../../src/policies/grants.js";
import { isWaivable, markAsWaived } from "../../../src/policies/waivers.js";
import { formatCommand } from "../../../src/projections/next-steps.js";
import { formatFindingLine } from "../../../src/projections/sentences.js";
import type { DecisionOf } from "../../../src/protocol/decision.js";
import { type RunState, type TaskState, getAttempt, getTask } from "../../../src/state/state.js";
import { awaitPerson } from "./attempts.js";
import type { Decision } from "./decision.js";
import { reopenRun } from "./reopening.js";

/** An approval covers one job. A stopped job is ordered again under a new id, so it needs a new approval (I4). */
function lacksApproval({ settings }: RunState, task: TaskState): boolean {
  const { launch } = getAttempt(task);
  if (task.spec.human_gate) return launch !== task.job;
  return settings.involve === "high" && task.spec.mode !== "direct" && launch === undefined;
}

export function holdForApproval(decision: Decision): void {
  for (const id of decision.state.active) {
    const task = getTask(decision.state, id);
    if (task.phase === "executing" && lacksApproval(decision.state, task)) awaitPerson(decision, task, "launch");
  }
}

function findNextStep({ waiting, spec }: TaskState): NextStep {
  const { on, phase } = requireDefined(waiting, "the wait");
  if (on === "result") return "validate";
  if (on === "amendment") return spec.mode === "direct" ? "execute" : "propose";
  return phase === "proposing" ? "propose" : phase === "proving" ? "evidence" : "execute";
}

export function approveWaitingTask(decision: Decision, task: TaskState, { by, done }: DecisionOf<"approve">): void {
  const { on, findings } = requireDefined(task.waiting, "the wait");
  const retry = formatCommand(decision.state, "retry", task.id);
  if (done && on !== "launch" && on !== "proposal") {
    throw new BadInput(
      `Task ${task.id} waits on its ${on}, not to be run. Hand in your own work with: ${retry} --from REF`,
    );
  }
  const fixed = findings.find((finding) => !isWaivable(finding));
  if (fixed) throw new BadInput(`No approval passes ${formatFindingLine(fixed)} Try again with: ${retry}`);

  if (on === "amendment") {
    decision.emitForTask(task, "amendment.accepted", {
      by,
      suggestion: requireDefined(getAttempt(task).suggestion, "the suggestion"),
    });
  }
  const next = done ? "validate" : findNextStep(task);
  decision.emitForTask(task, "task.approved", { by, on, next, done: done && { origin: "person", ...done } });
  reopenRun(decision);
}

/** Returns the command that `run --approve` covers. It throws if the task has none. */
export function requireCommandToAuthorise({ id, run, human_gate }: Task): string {
  if (!human_gate)
    throw new BadInput(`--approve ${id}: that task has no human_gate, so it needs no approval. Leave it out.`);
  if (run !== undefined) return run;
  throw new BadInput(
    `--approve ${id}: only a \`run\` command is known in advance. Approve this task once it has proposed.`,
  );
}

export function authorise(decision: Decision, task: TaskState, { by }: DecisionOf<"authorise">): void {
  const command = requireCommandToAuthorise(task.spec);
  if (task.launches > 0 || task.authorised === command || !["pending", "waiting"].includes(task.phase)) {
    const show = formatCommand(decision.state, "show", task.id);
    throw new BadInput(`--approve ${task.id} covers the first launch only, and that is settled. See: ${show}`);
  }
  if (task.waiting?.on === "launch") approveWaitingTask(decision, task, { kind: "approve", task: task.id, by });
  else decision.emit({ type: "task.authorised", task: task.id, data: { by, command } });
}

/** Adjusts the auditor's findings on a call to what a person has approved. */
export function applyApprovals(task: TaskState, call: Action, findings: readonly Finding[]): Finding[] {
  const { granted = [], approved } = getAttempt(task);
  const isCovered = (actions: readonly Action[]): boolean => actions.some((action) => isApproved(action, call));
  if (isCovered(granted)) {
    return findings.map((finding) =>
      finding.severity === "escalate" && isWaivable(finding) ? markAsWaived(finding) : finding,
    );
  }
  if (!task.spec.human_gate || call.tool !== "Bash" || isCommand(call, task.spec.gate) || !isCovered(approved)) {
    return [...findings];
  }
  return [
    ...findings,
    deny("unapproved", "A person approved this command for one execution, and it has had that.", {
      advice: "Go on without it, or report BLOCKED.",
      cure: "To let it run once more, `retry` the task and approve it again.",
      expected: "each approved command once",
      actual: call.parameters,
    }),
  ];
}
