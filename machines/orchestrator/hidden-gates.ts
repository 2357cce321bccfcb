import { type RunState, landedTasks } from "../../src/state/state.js";

/** The hidden gates that the final validation runs: the landed tasks', unless the plan has a `validation` of its own. */
export function finalHiddenGates(state: RunState): string[] {
  return state.plan.validation ? [] : [...new Set(landedTasks(state).flatMap(({ spec }) => spec.hidden_gate ?? []))];
}
