import { type RunState, tasksOf } from "../../src/state/state.js";

/** The hidden gates that the final validation runs: the landed tasks', unless the plan has a `validation` of its own. */
export function finalHiddenGates(state: RunState): string[] {
  const landed = tasksOf(state).filter(
    ({ phase, id, spec }) => phase === "done" && id !== state.repair && !spec.omitted,
  );
  return state.plan.validation ? [] : [...new Set(landed.flatMap(({ spec }) => spec.hidden_gate ?? []))];
}
