// The reducer for a conversation that the hook audits.
import type { Event } from "../../../src/events/schema.js";
import { type RunState, listTasks } from "../../../src/state/state.js";
import { findRow } from "../../../src/state/table.js";
import { taskChart } from "../task.js";
import { replaceTasks } from "./indexes.js";
import { createTaskState } from "./task.js";

/** The turn becomes a task that is ready for its next attempt, and the turn's base becomes the run's head. */
export function recordConversationStop(state: RunState, { data }: Event<"conversation.stopped">): RunState {
  const { task: spec, base, tree, settings, setup, known_failures } = data;
  const earlier = findRow(state.tasks, spec.id);
  const turn = earlier ? { ...earlier, spec, phase: taskChart.initial } : createTaskState(spec);
  const next = { ...state, head: base, tree, settings, plan: { ...state.plan, setup, known_failures } };
  return replaceTasks(next, [...listTasks(state).filter(({ id }) => id !== spec.id), turn]);
}
