// Finds what keeps a task from starting. The scheduler obeys the answer, and the status shows it.
import { mayOverlap } from "../base/paths/overlap.js";
import { describeSpentBudget } from "./budget.js";
import { type RunState, type TaskState, getTask } from "./state.js";
import { findNextInTurn, findTurnHolder } from "./turns.js";

export type StartBlocker =
  /** These tasks must be done first. */
  | { kind: "needs"; tasks: string[] }
  /** This active task may change the same files. */
  | { kind: "overlap"; task: string }
  /** A fork carried both tasks' work over, and this one's landed first. */
  | { kind: "forkOrder"; task: string }
  /** This task has clashed, and has its turn or is the next to get one. */
  | { kind: "turn"; task: string }
  /** The task's own turn begins when the changes in the landing queue have landed or been refused. */
  | { kind: "queueNotEmpty" }
  /** The run is a fork that only validates what it carried over, and this task would call an agent or a command. */
  | { kind: "paused" }
  | { kind: "cancelled" | "criteriaFailed" | "budgetSpent" | "notRunning" | "criteriaDue" | "noFreeSlot" };

/** Whether the blocker comes from the run rather than from the task, so that no other task can start either. */
export function blocksEveryTask({ kind }: StartBlocker): boolean {
  return kind !== "needs" && kind !== "overlap" && kind !== "forkOrder" && kind !== "paused";
}

/**
 * Returns the first reason why a pending or approved task cannot start, or undefined if it can.
 * A caller that knows the task's needs to be done passes an empty `needs`.
 */
export function findStartBlocker(
  state: RunState,
  task: TaskState,
  needs: readonly string[] = task.spec.needs,
): StartBlocker | undefined {
  const open = needs.filter((id) => getTask(state, id).phase !== "done");
  if (open.length > 0) return { kind: "needs", tasks: open };
  if (state.cancelled) return { kind: "cancelled" };
  if (state.criteria.findings.length > 0) return { kind: "criteriaFailed" };
  if (describeSpentBudget(state)) return { kind: "budgetSpent" };
  if (state.phase !== "running") return { kind: "notRunning" };
  if (state.forked?.paused && !task.supplied) return { kind: "paused" };
  if (state.criteria.due.length > 0) return { kind: "criteriaDue" };
  if (state.active.length >= state.settings.concurrency) return { kind: "noFreeSlot" };
  return findTurnBlocker(state, task) ?? findOverlap(state, task) ?? findForkOrder(state, task);
}

function findTurnBlocker(state: RunState, task: TaskState): StartBlocker | undefined {
  const first = findTurnHolder(state) ?? findNextInTurn(state);
  if (first === undefined) return undefined;
  if (first.id !== task.id) return { kind: "turn", task: first.id };
  return state.queue.tasks.length > 0 ? { kind: "queueNotEmpty" } : undefined;
}

function findOverlap(state: RunState, { spec: { files } }: TaskState): StartBlocker | undefined {
  if (files === undefined) return undefined;
  const task = state.active.find((id) => {
    const others = getTask(state, id).spec.files;
    return others !== undefined && mayOverlap(files, others);
  });
  return task === undefined ? undefined : { kind: "overlap", task };
}

/** Work that a fork carried over starts in the order in which it landed, as far as the tasks' needs allow. */
function findForkOrder(state: RunState, { supplied }: TaskState): StartBlocker | undefined {
  const earlier = supplied?.after === undefined ? undefined : getTask(state, supplied.after);
  if (earlier?.phase !== "pending" || earlier.supplied?.origin !== "fork") return undefined;
  const mayStillStart = state.active.length > 0 || state.ready.includes(earlier.position);
  return mayStillStart ? { kind: "forkOrder", task: earlier.id } : undefined;
}
