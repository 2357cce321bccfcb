import { type RunState, listTasks } from "../state/state.js";
import { getTaskStatus } from "./status.js";

/**
 * The number of tasks in each status, without omitted ones. `lost` counts those that failed, are blocked or were
 * skipped.
 */
export interface TaskCounts {
  total: number;
  done: number;
  running: number;
  waiting: number;
  pending: number;
  lost: number;
}

export function countTasksByStatus(state: RunState): TaskCounts {
  const counts = { total: 0, done: 0, running: 0, waiting: 0, pending: 0, lost: 0 };
  for (const task of listTasks(state)) {
    // A repair that failed is no gap once an amendment has let the validation pass without it.
    const needless = task.id === state.repair && state.phase === "done";
    if ((task.spec.omitted !== undefined || needless) && task.phase !== "done") continue;
    const status = getTaskStatus(task);
    counts.total++;
    counts[
      status === "done" || status === "running" || status === "waiting" || status === "pending" ? status : "lost"
    ]++;
  }
  return counts;
}
