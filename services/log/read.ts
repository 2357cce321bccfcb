// Reads a log in bounded memory, checking the chain as it goes.
import { evolve } from "../../machines/orchestrator/evolve.js";
import { DamagedLog, NO_EVENTS, type Tip, unseal } from "../../src/events/chain.js";
import type { Event } from "../../src/events/schema.js";
import type { RunState } from "../../src/state/state.js";
import { readLogLines } from "./lines.js";

/** A place between two batches. */
export interface Cursor extends Tip {
  offset: number;
}

export function createStartCursor(): Cursor {
  return { ...NO_EVENTS, offset: 0 };
}

/**
 * The events after `cursor`, which is moved on past each whole batch. A batch that is torn, or still being written, is
 * not there yet; so calling again with the same cursor follows a live log.
 */
export function* readEvents(file: string, cursor: Cursor = createStartCursor()): Generator<Event> {
  let batch: Event[] = [];
  for (const [line, offset] of readLogLines(file, cursor.offset)) {
    const event = unseal(line, batch.at(-1) ?? cursor);
    batch.push(event);
    if (event.more) continue;
    Object.assign(cursor, { seq: event.seq, hash: event.hash, offset });
    yield* batch;
    batch = [];
  }
}

export function foldEvents(events: Iterable<Event>): RunState {
  let state: RunState | undefined;
  for (const event of events) state = evolve(state, event);
  if (!state) throw new DamagedLog(1, "there is no whole event");
  return state;
}

/** Returns the log's present state, and the place where its last whole batch ends. */
export function loadLog(file: string): { state: RunState; cursor: Cursor } {
  const cursor = createStartCursor();
  return { state: foldEvents(readEvents(file, cursor)), cursor };
}
