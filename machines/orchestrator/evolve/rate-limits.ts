// Reducers that track which accounts rest after a rate limit, and how long the run has waited for them.
import type { Event } from "../../../src/events/schema.js";
import type { RunState } from "../../../src/state/state.js";

export function startRateLimitWait(state: RunState, { data }: Event<"run.resting">): RunState {
  const { reason, ...rest } = data;
  return { ...state, reason, rest };
}

/** An agent has answered, so the wait is over. */
export function endRateLimitWait(state: RunState): RunState {
  return state.rest ? { ...state, rest: undefined } : state;
}

function findRestingAccount({ resting }: RunState, { agent, account }: { agent: string; account: string }) {
  return resting.find((one) => one.agent === agent && one.account === account);
}

export function addRestingAccount(state: RunState, { seq, data }: Event<"account.resting">): RunState {
  const known = findRestingAccount(state, data);
  return { ...state, resting: [...state.resting.filter((one) => one !== known), { ...data, seq: known?.seq ?? seq }] };
}

export function removeRestingAccount(state: RunState, { data }: Event<"account.rested">): RunState {
  const known = findRestingAccount(state, data);
  const resting = state.resting.filter((one) => one !== known);
  return { ...state, resting, reason: undefined, rest: state.rest && { since: state.rest.since } };
}
