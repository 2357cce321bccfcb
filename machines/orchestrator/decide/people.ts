// Turns a person's decision into events, or refuses it with a reason.
import { BadInput } from "../../../src/base/errors.js";
import { adoptionSchema } from "../../../src/events/people.js";
import { deny } from "../../../src/model/findings.js";
import { formatCommand } from "../../../src/projections/next-steps.js";
import { getTaskStatus } from "../../../src/projections/status.js";
import type { DecisionOf, PersonDecision } from "../../../src/protocol/decision.js";
import {
  type RunState,
  type TaskState,
  getTask,
  isFinished,
  listTasks,
  requireNamedTask,
} from "../../../src/state/state.js";
import { handleAmendment, handlePin } from "./amendments.js";
import { approveWaitingTask, authorise } from "./approvals.js";
import { skipDescendants } from "./attempts.js";
import type { Decision } from "./decision.js";
import { endRunIfIdle } from "./ending.js";
import { reopenRun, updateSkippedTasks, withdraw } from "./reopening.js";

export function handleDecision(decision: Decision, asked: PersonDecision): void {
  const { state } = decision;
  if (asked.kind === "pin") return handlePin(decision, asked);
  if (state.cancelled) {
    const fork = `${formatCommand(state, "fork")} --at ${state.cancelled.seq - 1} --id ID`;
    throw new BadInput(`The run ${state.run} was cancelled by ${state.cancelled.by}. To go on from there: ${fork}`);
  }
  switch (asked.kind) {
    case "start":
      return decision.emit({ type: "plan.approved", data: { by: asked.by } });
    case "authorise":
      return authorise(decision, requireNamedTask(state, asked.task), asked);
    case "approve":
      return approveWaitingTask(decision, requireWaitingTask(state, asked, ["waiting"]), asked);
    case "reject":
      return reject(decision, requireWaitingTask(state, asked, ["waiting", "cleared"]), asked);
    case "retry":
      return retry(decision, asked);
    case "tell":
      return tell(decision, requireNamedTask(state, asked.task), asked);
    case "amend":
      return handleAmendment(decision, asked);
    case "adopt":
      return adopt(decision, asked);
    case "cancel":
      return cancel(decision, asked);
  }
}

type Answering = DecisionOf<"approve" | "reject" | "retry">;

function requireUnchangedTask(state: RunState, { task: id, seen }: Answering): TaskState {
  const task = requireNamedTask(state, id);
  if (seen === undefined || !task.waiting || seen === task.waiting.seq) return task;
  throw new BadInput(`Task ${id} has moved on since you looked. Look again: ${formatCommand(state, "show", id)}`);
}

function createWrongPhaseError(state: RunState, task: TaskState, rule: string): BadInput {
  const [verb, id] =
    task.phase === "failed" || task.phase === "blocked" ? ["retry", task.id] : ["show", task.heldUpBy ?? task.id];
  const status =
    { cleared: "is approved already", failed: "has failed" }[task.phase as string] ?? `is ${getTaskStatus(task)}`;
  const cure = verb === "retry" ? "Give it new attempts" : "See why";
  return new BadInput(`Task ${task.id} ${status}, and ${rule}. ${cure}: ${formatCommand(state, verb, id)}`);
}

function requireWaitingTask(state: RunState, asked: Answering, phases: readonly TaskState["phase"][]): TaskState {
  const task = requireUnchangedTask(state, asked);
  if (!phases.includes(task.phase)) {
    const red =
      asked.kind === "approve" && task.phase === "failed" && task.feedback.some(({ rule }) => rule === "gate");
    throw createWrongPhaseError(
      state,
      task,
      red ? "approve never passes a red gate" : `${asked.kind} is for a task that waits`,
    );
  }
  if (state.criteria.findings.length === 0) return task;
  throw new BadInput(
    `A kill criterion has failed, so nothing new starts. Change the plan, then: ${formatCommand(state, "amend")} PLAN`,
  );
}

function reject(decision: Decision, task: TaskState, { by, reason }: DecisionOf<"reject">): void {
  const findings = [deny("rejected", `Rejected by ${by}${reason === undefined ? "." : `: ${reason}`}`)];
  decision.emitForTask(task, "task.rejected", { by, findings });
  skipDescendants(decision, task.id);
  reopenRun(decision);
}

function retry(decision: Decision, asked: DecisionOf<"retry">): void {
  for (const task of new Set([asked.task, ...(asked.others ?? [])])) {
    grantAttempts(decision, requireUnchangedTask(decision.state, { ...asked, task }), asked);
  }
  updateSkippedTasks(decision, asked.by);
  reopenRun(decision);
}

function grantAttempts(decision: Decision, task: TaskState, { by, note, from }: DecisionOf<"retry">): void {
  if (task.phase === "waiting") withdraw(decision, task, "retry");
  else if (task.phase !== "failed" && task.phase !== "blocked") {
    throw createWrongPhaseError(decision.state, task, "retry is for a task that has failed, is blocked or waits");
  }
  // Manual work gets one attempt, so that no agent is paid to redo it unless a person asks.
  const attempts = from ? 1 : task.spec.attempts;
  const supplied = from && ({ origin: "person", ...from } as const);
  decision.emit({ type: "task.reopened", task: task.id, data: { by, cause: "retry", attempts, supplied } });
  if (note !== undefined) decision.emit({ type: "task.told", task: task.id, data: { by, text: note } });
}

function tell(decision: Decision, task: TaskState, { by, text }: DecisionOf<"tell">): void {
  if (task.spec.run !== undefined) throw new BadInput(`Task ${task.id} is a command, so it has no agent to tell.`);
  if (task.phase === "done" || task.spec.omitted)
    throw createWrongPhaseError(decision.state, task, "no agent will work on it");
  decision.emit({ type: "task.told", task: task.id, data: { by, text } });
}

function adopt(decision: Decision, asked: DecisionOf<"adopt">): void {
  const { state } = decision;
  if (asked.parent !== state.head || state.tasks.positions.has(asked.task.id))
    throw new BadInput(`The run ${state.run} has moved on while the commits were audited. Try again.`);
  for (const id of state.queue.tasks) {
    const task = getTask(state, id);
    if (task.phase === "landing") decision.emitForTask(task, "landing.withdrawn", {});
  }
  decision.emit({ type: "commits.adopted", data: adoptionSchema.parse(asked) });
  reopenRun(decision);
}

/** A change that the auditor has approved still lands. All other work is stopped and kept. */
function cancel(decision: Decision, { by, reason }: DecisionOf<"cancel">): void {
  const { state } = decision;
  if (isFinished(state)) throw new BadInput(`The run ${state.run} has ended, so there is nothing to cancel.`);
  decision.emit({ type: "run.cancelled", data: { by, reason } });
  for (const { id } of listTasks(state)) withdraw(decision, getTask(decision.state, id), "cancel");
  endRunIfIdle(decision);
}
