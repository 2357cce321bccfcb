// Which accounts rest, and how long that has held the run up.
import type { Event } from "../../../src/events/schema.js";
import type { RunState } from "../../../src/state/state.js";

export function recordRests(state: RunState, event: Event): RunState {
  if (event.type === "run.resting") {
    const { reason, ...rest } = event.data;
    return { ...state, reason, rest };
  }
  // Any other event here is an agent's answer, so the wait is over.
  if (event.type !== "account.resting" && event.type !== "account.rested") {
    return state.rest ? { ...state, rest: undefined } : state;
  }
  const { agent, account } = event.data;
  const known = state.resting.find((one) => one.agent === agent && one.account === account);
  const resting = state.resting.filter((one) => one !== known);
  if (event.type === "account.resting") {
    return { ...state, resting: [...resting, { ...event.data, seq: known?.seq ?? event.seq }] };
  }
  return { ...state, resting, reason: undefined, rest: state.rest && { since: state.rest.since } };
}
