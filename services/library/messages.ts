// The messages between a library call and the process that does its work.
import type { Event } from "../../src/events/schema.js";

export interface LibraryCall {
  command: "audit" | "run" | "replay";
  /** The caller's fields, without the callbacks and the signal. */
  fields: Record<string, unknown>;
  wantsEvents: boolean;
}

export type CallOutcome =
  { type: "result"; value: unknown } | { type: "error"; message: string; exitCode: 2 | 4 } | { type: "aborted" };

export type CallMessage = { type: "notice"; line: string } | { type: "event"; event: Event } | CallOutcome;
