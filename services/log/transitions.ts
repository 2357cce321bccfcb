import { evolve } from "../../machines/orchestrator/evolve.js";
import { requireDefined } from "../../src/base/errors.js";
import { DamagedLog } from "../../src/events/chain.js";
import type { Event } from "../../src/events/schema.js";
import type { RunState } from "../../src/state/state.js";
import type { Transition } from "../../src/state/transition.js";

/** Folds events one at a time, from `state` or from the log's beginning, where there must be one. */
export function* generateTransitions(events: Iterable<Event>, state?: RunState): Generator<Transition> {
  for (const event of events) {
    const before = state;
    state = evolve(before, event);
    yield { event, before, after: state };
  }
  if (!state) throw new DamagedLog(1, "there is no whole event");
}

/** Goes through all the transitions, and returns the last. */
export function foldToLast(transitions: Iterable<Transition>, visit?: (transition: Transition) => void): Transition {
  let last: Transition | undefined;
  for (last of transitions) visit?.(last);
  return requireDefined(last, "the last event");
}
