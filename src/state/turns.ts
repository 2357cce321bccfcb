// A task that has clashed with another's change gets a turn: from its next start until that attempt ends, nothing else
// lands, so it cannot clash again. Nothing else starts either, because work begun then would be out of date at once.
import { type RunState, type TaskState, getAttempt, getTask } from "./state.js";

/** Returns the task whose turn it is. A task that waits for a person is not active, so it holds up no other. */
export function findTurnHolder(state: RunState): TaskState | undefined {
  return state.active.map((id) => getTask(state, id)).find((task) => getAttempt(task).turn);
}

/** Returns the task that has waited longest for a turn, of those that are ready to start. */
export function findNextInTurn(state: RunState): TaskState | undefined {
  const clashed = state.clashed.map((id) => getTask(state, id));
  return clashed.find((task) => task.conflicts > 0 && state.ready.includes(task.position));
}

/** Returns the task for which the landing queue stands still: it has the turn, and has not finished its work yet. */
export function findAwaitedTask(state: RunState): TaskState | undefined {
  const holder = findTurnHolder(state);
  return holder && !state.queue.tasks.includes(holder.id) ? holder : undefined;
}
