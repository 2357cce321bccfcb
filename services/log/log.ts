import type { Sealed } from "../../src/events/chain.js";

/** Stores a run's events. */
export interface Log {
  /** Resolves once the events are durable (I1). After a rejection, the writer must stop. */
  append(batch: readonly Sealed[]): Promise<void>;
}

/** Stores large content under its SHA-256, so that events stay small. */
export interface Blobs {
  /** Resolves to the name once the content is durable. */
  put(content: string | Uint8Array): Promise<string>;
  get(name: string): Promise<Buffer>;
}
