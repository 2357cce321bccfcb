// Reads a log as lines. This loads no schema and no machine, so that a command which needs neither starts quickly.
import fs from "node:fs";
import { BadInput, describeError } from "../../src/base/errors.js";
import type { Event } from "../../src/events/schema.js";

const CHUNK_BYTES = 1 << 20;

/** Yields the file's whole lines from `offset` on, each with the offset of the next. */
export function* readLogLines(file: string, offset: number): Generator<[line: string, end: number]> {
  let handle: number;
  try {
    handle = fs.openSync(file, "r");
    if (fs.fstatSync(handle).isDirectory()) throw new Error("it is a folder");
  } catch (error) {
    throw new BadInput(`Cannot read the log ${file}: ${describeError(error)}. Name a run's events.jsonl.`);
  }
  try {
    let rest = Buffer.alloc(0);
    for (;;) {
      const chunk = Buffer.allocUnsafe(rest.length + Math.max(CHUNK_BYTES, rest.length));
      rest.copy(chunk);
      const read = fs.readSync(handle, chunk, rest.length, chunk.length - rest.length, offset + rest.length);
      if (read === 0) return;
      const bytes = chunk.subarray(0, rest.length + read);
      let start = 0;
      for (let end = bytes.indexOf(10); end >= 0; start = end + 1, end = bytes.indexOf(10, start)) {
        yield [bytes.toString("utf8", start, bytes[end - 1] === 13 ? end - 1 : end), offset + end + 1];
      }
      offset += start;
      rest = bytes.subarray(start);
    }
  } finally {
    fs.closeSync(handle);
  }
}

/** Yields the events from `offset` on without checking them. Use it only to name and list runs. */
export function* readUncheckedEvents(file: string, offset = 0): Generator<Event> {
  for (const [line] of readLogLines(file, offset)) {
    let event: Partial<Event> | null = null;
    try {
      event = JSON.parse(line) as Partial<Event> | null;
    } catch {
      // The damage is reported when the log is folded.
    }
    if (typeof event?.run === "string" && typeof event.at === "string") yield event as Event;
  }
}
