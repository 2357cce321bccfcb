import type { Event } from "../events/schema.js";
import type { RunState } from "./state.js";

/** One event, with the states before and after it. There is no state before the first event. */
export interface Transition {
  event: Event;
  before: RunState | undefined;
  after: RunState;
}
