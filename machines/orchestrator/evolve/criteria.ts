// Reducers for the checks of the plan's kill criteria.
import type { Event } from "../../../src/events/schema.js";
import type { Criteria, RunState } from "../../../src/state/state.js";

export const UNCHECKED: Criteria = { due: [], job: null, stale: false, findings: [], lostJobs: 0 };

export function startCriteriaCheck(state: RunState, { seq, data }: Event<"criteria.started">): RunState {
  const { criteria } = state;
  const due = criteria.due.length > 0 ? criteria.due : [data.head];
  return { ...state, criteria: { ...criteria, due, job: seq, stale: false } };
}

export function finishCriteriaCheck(state: RunState, { data }: Event<"criteria.finished">): RunState {
  const due = data.status === "passed" ? state.criteria.due.slice(1) : [];
  return { ...state, criteria: { ...UNCHECKED, due, findings: data.findings } };
}
