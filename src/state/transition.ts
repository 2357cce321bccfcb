import type { Event } from "../events/schema.js";
import type { RunState } from "./state.js";

/** One event, with the state on either side of it. There is none before the first. */
export interface Transition {
  event: Event;
  before: RunState | undefined;
  after: RunState;
}
