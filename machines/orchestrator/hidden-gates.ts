import { type RunState, listLandedTasks } from "../../src/state/state.js";

/** The final validation runs the landed tasks' hidden gates, unless the plan has a `validation` of its own. */
export function listFinalHiddenGates(state: RunState): string[] {
  return state.plan.validation
    ? []
    : [...new Set(listLandedTasks(state).flatMap(({ spec }) => spec.hidden_gate ?? []))];
}
