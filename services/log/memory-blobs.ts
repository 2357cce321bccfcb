import { CannotGoOn } from "../../src/base/errors.js";
import { computeSha256 } from "../../src/base/hash.js";
import type { Blobs } from "./log.js";

/** Holds blobs in memory, for work that is not part of a run. */
export class MemoryBlobs implements Blobs {
  readonly contents = new Map<string, Buffer>();

  put(content: string | Uint8Array): Promise<string> {
    const name = computeSha256(content);
    this.contents.set(name, Buffer.from(content));
    return Promise.resolve(name);
  }

  get(name: string): Promise<Buffer> {
    const content = this.contents.get(name);
    return content ? Promise.resolve(content) : Promise.reject(new CannotGoOn(`The blob ${name} is missing.`));
  }
}
