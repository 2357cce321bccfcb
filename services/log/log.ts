import type { Sealed } from "../../src/events/chain.js";

/** Where a run's events go. */
export interface Log {
  /** Resolves once the events are durable (I1). After a rejection, the writer must stop. */
  append(batch: readonly Sealed[]): Promise<void>;
}

/** Large things, named by the SHA-256 of their content, so that events stay small. */
export interface Blobs {
  /** Resolves to the name once the content is durable. */
  put(content: string | Uint8Array): Promise<string>;
  get(name: string): Promise<Buffer>;
}
