// The run state as text for a terminal.
import { count, shortHash } from "../base/text/clip.js";
import { oneLine } from "../base/text/escape.js";
import { runBranch } from "../model/refs.js";
import { type RunState, type TaskState, tasksOf } from "../state/state.js";
import { stepsForRun, stepsText } from "./next-steps.js";
import { findingLine } from "./sentences.js";
import { runStatus, taskStatus } from "./status.js";
import { countTasksByStatus } from "./task-counts.js";
import { waitLine, waitText, waitView } from "./waits.js";

export const OMISSIONS = {
  done: "the plan marks it done",
  dropped: "dropped",
  only: "outside --only",
  removed: "removed by an amendment",
};

/** Describes a task's status in a few words. The text is not escaped. */
export function describeTaskStatus(task: TaskState): string {
  const { phase, spec, commit, attempts, heldUpBy } = task;
  if (spec.omitted) return OMISSIONS[spec.omitted];
  if (phase === "done")
    return `${commit ? shortHash(commit) : "no change"}${attempts > 1 ? `, on attempt ${attempts}` : ""}`;
  if (phase === "skipped") return `needs ${heldUpBy}`;
  if (taskStatus(task) === "running") return `${phase}, attempt ${attempts}`;
  if (phase === "cleared") return "approved";
  if (task.supplied) return "its work is to be validated";
  const [cause] = task.waiting?.findings ?? task.feedback;
  const wait = waitView(task);
  if (wait && !cause) return waitLine(wait);
  return cause ? `${phase === "pending" ? "to be tried again: " : ""}${findingLine(cause)}` : "";
}

/** Summarises a run, such as "gaps: 3 of 5 tasks done, validation passed". */
export function outcomeLine(state: RunState): string {
  const { done, total } = countTasksByStatus(state);
  const status = state.phase === "halted" ? "stopped" : runStatus(state);
  return `${status}: ${done} of ${count(total, "task")} done, validation ${state.validation.status}`;
}

export function summaryText(state: RunState, next = stepsForRun(state)): string {
  const tasks = tasksOf(state).map((task) => ({ task, id: oneLine(task.id, 40) }));
  const width = tasks.reduce((most, { id }) => Math.max(most, id.length), 0);
  const rows = tasks.map(({ task, id }) =>
    `  ${id.padEnd(width)}  ${taskStatus(task).padEnd(7)}  ${oneLine(describeTaskStatus(task), 160)}`.trimEnd(),
  );
  const notes = [
    state.reason,
    ...[...state.criteria.findings, ...state.validation.findings].slice(0, 5).map(findingLine),
  ].flatMap((note) => (note ? oneLine(note, 2000) : []));
  const asks = tasks
    .filter(({ task }) => task.phase === "waiting" && task.waiting?.on !== "result")
    .slice(0, 3)
    .map(({ task, id }) => `${id}: ${waitText(task)}`);
  const heading = `Run ${oneLine(state.run)}, ${outcomeLine(state)}\nBranch ${oneLine(runBranch(state.run))} at ${shortHash(state.head)}`;
  return [heading, rows.join("\n"), notes.join("\n"), ...asks, stepsText(next)].filter(Boolean).join("\n\n");
}
