// Says in words why a task waits. The text is not escaped.
import { listSome } from "../base/text/clip.js";
import { type StartBlocker, findStartBlocker } from "../state/start-blockers.js";
import type { RunState, TaskState } from "../state/state.js";
import { findAwaitedTask } from "../state/turns.js";
import { describeTaskStatus } from "./summary.js";

function describeBlocker(state: RunState, blocker: StartBlocker | undefined): string {
  switch (blocker?.kind) {
    case "needs":
      return `needs ${listSome(blocker.tasks, 3)}`;
    case "cancelled":
      return "the run is cancelled";
    case "criteriaFailed":
      return "a kill criterion failed, so nothing new starts";
    case "budgetSpent":
      return "the budget is spent";
    case "notRunning":
      return state.reason ?? "the run is not going on";
    case "paused":
      return "it starts when the run is resumed";
    case "criteriaDue":
      return "the kill criteria are being checked";
    case "noFreeSlot":
      return "ready, and every slot is taken";
    case "overlap":
      return `its files overlap those of ${blocker.task}`;
    case "turn":
      return `${blocker.task} clashed with another task, and goes first`;
    case "queueNotEmpty":
      return "it clashed with another task, and starts again when the landing queue is empty";
    case "forkOrder":
    case undefined:
      return "ready";
  }
}

/** Says why an unfinished task makes no progress, or returns undefined if it does make progress. */
export function describeWaitReason(state: RunState, task: TaskState): string | undefined {
  if (task.phase === "pending" || task.phase === "cleared")
    return describeBlocker(state, findStartBlocker(state, task));
  if (task.phase === "waiting") {
    const cause = describeTaskStatus(task);
    return task.waiting?.findings.length ? `needs a person: ${cause}` : cause;
  }
  const front = findAwaitedTask(state)?.id ?? state.queue.tasks[0];
  if (task.phase === "validating" && task.job === null && front !== task.id) return `queued to land behind ${front}`;
  return undefined;
}
