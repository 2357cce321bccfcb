import { BadInput } from "../../../src/base/errors.js";
import type { Transition } from "../../../src/state/transition.js";
import { readEvents } from "../../log/read.js";
import { foldToLast, generateTransitions } from "../../log/transitions.js";
import type { RecordOptions } from "../options.js";

export interface ReplayOptions extends RecordOptions {
  /** The number of the last event to replay. */
  until?: number;
}

function* readUntil(log: string, until = Infinity): Generator<Transition> {
  for (const transition of generateTransitions(readEvents(log))) {
    yield transition;
    if (transition.event.seq >= until) return;
  }
}

/** Replays a log up to `until`. Iterating over `transitions` reads the same part of the log again. */
export function replayUntil(log: string, until?: number): { last: Transition; transitions: Iterable<Transition> } {
  const last = foldToLast(readUntil(log, until));
  const state = last.after;
  if (until !== undefined && state.seq < until) {
    throw new BadInput(`--until ${until} is past the log's end. Give an event from 1 to ${state.seq}.`);
  }
  return { last, transitions: { [Symbol.iterator]: () => readUntil(log, state.seq) } };
}
