// The run state as text for a terminal.
import { formatCount, shortenHash } from "../base/text/clip.js";
import { toOneLine } from "../base/text/escape.js";
import { nameRunBranch } from "../model/refs.js";
import { type RunState, type TaskState, isFinished, isLive, listTasks } from "../state/state.js";
import { suggestStepsForRun } from "./next-steps.js";
import { type Step, formatSteps } from "./step-list.js";
import { formatFindingLine } from "./sentences.js";
import { getRunStatus, getTaskStatus } from "./status.js";
import { countTasksByStatus } from "./task-counts.js";
import { buildWaitView, formatWait, formatWaitLine } from "./waits.js";

export const OMISSIONS = {
  done: "the plan marks it done",
  dropped: "dropped",
  only: "outside --only",
  removed: "removed by an amendment",
};

/** The hook lets a turn end although its gate failed, if the gate failed before the turn too. */
function isUntested({ phase, attempt }: TaskState): boolean {
  const findings = phase === "done" ? attempt?.gate?.result?.findings : undefined;
  return findings?.some(({ rule }) => rule === "gate" || rule === "timeout") ?? false;
}

function describeDoneTask(task: TaskState): string {
  if (task.commit) return shortenHash(task.commit);
  if (!task.attempt?.gate?.result?.paths.length) return "no change";
  return isUntested(task) ? "not tested" : "approved";
}

/** Describes a task's status in a few words. The text is not escaped. */
export function describeTaskStatus(task: TaskState): string {
  const { phase, spec, attempts, heldUpBy } = task;
  if (spec.omitted) return OMISSIONS[spec.omitted];
  if (phase === "done") return `${describeDoneTask(task)}${attempts > 1 ? `, on attempt ${attempts}` : ""}`;
  if (phase === "skipped") return `needs ${heldUpBy}`;
  if (getTaskStatus(task) === "running") return `${phase}, attempt ${attempts}`;
  if (phase === "cleared") return "approved";
  if (task.supplied) return "its work is to be validated";
  const [cause] = task.waiting?.findings ?? task.feedback;
  const wait = buildWaitView(task);
  if (wait && !cause) return formatWaitLine(wait);
  return cause ? `${phase === "pending" ? "to be tried again: " : ""}${formatFindingLine(cause)}` : "";
}

/** Returns the task's status and its description. A task makes no progress while no process drives its run. */
export function describeTaskNow(state: RunState, task: TaskState, driven?: boolean): [status: string, detail: string] {
  const [status, detail] = [getTaskStatus(task), describeTaskStatus(task)];
  if (state.cancelled && (status === "pending" || status === "waiting")) return [status, "but the run is cancelled"];
  return status === "running" && driven === false ? ["stopped", `while ${detail}`] : [status, detail];
}

function describeValidation(state: RunState): string {
  const { status, commands } = state.validation;
  if (status === "passed" && commands.length === 0) return "nothing to validate";
  return status === "pending" && isFinished(state) ? "not validated" : `validation ${status}`;
}

/**
 * Summarises a run, such as "gaps: 3 of 5 tasks done, validation passed". `driven` says whether a process has the run
 * now. Leave it out for a state of the past.
 */
export function formatOutcome(state: RunState, driven?: boolean): string {
  const { done, total } = countTasksByStatus(state);
  if (state.started.conversation) {
    const untested = listTasks(state).filter(isUntested).length;
    return `${done - untested} of ${formatCount(total, "turn")} approved${untested > 0 ? `, ${untested} not tested` : ""}`;
  }
  const idle = driven === false && isLive(state);
  const status = idle ? "not running" : state.phase === "halted" ? "stopped" : getRunStatus(state);
  return `${status}: ${done} of ${formatCount(total, "task")} done, ${describeValidation(state)}`;
}

export function formatSummary(state: RunState, { driven, next }: { driven?: boolean; next?: Step[] } = {}): string {
  const tasks = listTasks(state).map((task) => ({ task, id: toOneLine(task.id, 40) }));
  const width = tasks.reduce((most, { id }) => Math.max(most, id.length), 0);
  const rows = tasks.map(({ task, id }) => {
    const [status, detail] = describeTaskNow(state, task, driven);
    return `  ${id.padEnd(width)}  ${status.padEnd(7)}  ${toOneLine(detail, 160)}`.trimEnd();
  });
  const notes = [
    state.reason,
    ...[...state.criteria.findings, ...state.validation.findings].slice(0, 5).map(formatFindingLine),
  ].flatMap((note) => (note ? toOneLine(note, 2000) : []));
  const asks = tasks
    .filter(({ task }) => task.phase === "waiting" && task.waiting?.on !== "result")
    .slice(0, 3)
    .map(({ task, id }) => `${id}: ${formatWait(task)}`);
  const where = state.started.conversation
    ? state.plan.name
    : `Branch ${nameRunBranch(state.run)} at ${shortenHash(state.head)}`;
  const heading = `Run ${toOneLine(state.run)}, ${formatOutcome(state, driven)}\n${toOneLine(where)}`;
  const steps = formatSteps(next ?? suggestStepsForRun(state, driven));
  return [heading, rows.join("\n"), notes.join("\n"), ...asks, steps].filter(Boolean).join("\n\n");
}
