// What waits, and why. The text is raw.
import { overlap } from "../base/paths/overlap.js";
import { some } from "../base/text/clip.js";
import { spentBudget } from "../state/budget.js";
import { type RunState, type TaskState, isLive, taskOf } from "../state/state.js";
import { describeTaskStatus } from "./summary.js";

function whyPending(state: RunState, { spec }: TaskState): string {
  const needs = spec.needs.filter((id) => taskOf(state, id).phase !== "done");
  if (needs.length > 0) return `needs ${some(needs, 3)}`;
  if (state.cancelled) return "the run is cancelled";
  if (state.criteria.findings.length > 0) return "a kill criterion failed, so nothing new starts";
  if (spentBudget(state)) return "the budget is spent";
  if (!isLive(state)) return state.reason ?? "the run is not going on";
  if (state.criteria.due.length > 0) return "the kill criteria are being checked";
  if (state.active.length >= state.settings.concurrency) return "ready, and every slot is taken";
  const rival = state.active.find((id) => {
    const { files } = taskOf(state, id).spec;
    return files !== undefined && spec.files !== undefined && overlap(spec.files, files);
  });
  return rival === undefined ? "ready" : `its files overlap those of ${rival}`;
}

/** Why a task that is not over makes no progress; undefined if it does. */
export function describeWaitReason(state: RunState, task: TaskState): string | undefined {
  if (task.phase === "pending" || task.phase === "cleared") return whyPending(state, task);
  if (task.phase === "waiting") {
    const cause = describeTaskStatus(task);
    return task.waiting?.findings.length ? `needs a person: ${cause}` : cause;
  }
  const [front] = state.queue.tasks;
  if (task.phase === "validating" && task.job === null && front !== task.id) return `queued to land behind ${front}`;
  return undefined;
}
