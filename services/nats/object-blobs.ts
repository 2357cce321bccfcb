import { type NatsConnection, type ObjectStore, nanos } from "nats";
import { CannotGoOn } from "../../src/base/errors.js";
import { computeSha256 } from "../../src/base/hash.js";
import type { Blobs } from "../log/log.js";
import { realClock } from "../system/clock.js";
import { BUCKET, ensureStream, retryJetStream } from "./jetstream.js";

const KEEP_MS = 60 * 60_000;
/** Limits the time of a transfer, because a download would hang for ever if its server died. */
const computeTransferTimeout = (bytes: number): number => 3000 + Math.ceil(bytes / 100);

/**
 * Holds blobs that travel between machines, in a NATS object store. They expire there, and the lasting copy is in the
 * run's folder.
 */
export class ObjectBlobs implements Blobs {
  #store?: Promise<ObjectStore>;

  constructor(
    readonly connect: () => Promise<NatsConnection>,
    readonly bucket: string,
    readonly replicas: number,
  ) {}

  async #bind(): Promise<ObjectStore> {
    const { bucket, replicas } = this;
    const connection = await this.connect();
    const subjects = [`$O.${bucket}.C.>`, `$O.${bucket}.M.>`];
    const limits = { max_age: nanos(KEEP_MS), num_replicas: replicas };
    await ensureStream(connection, { name: `OBJ_${bucket}`, subjects, ...BUCKET, ...limits });
    return connection.jetstream().views.os(bucket);
  }

  #use<T>(what: string, operation: (store: ObjectStore) => Promise<T>): Promise<T> {
    return retryJetStream(`${what} the object store ${this.bucket}`, async () => {
      this.#store ??= this.#bind();
      try {
        return await operation(await this.#store);
      } catch (error) {
        // If the server has lost the store, opening it again creates it again.
        this.#store = undefined;
        throw error;
      }
    });
  }

  /** Creates the bucket if it is missing. */
  async open(): Promise<void> {
    await this.#use("open", (store) => store.status());
  }

  async put(content: string | Uint8Array): Promise<string> {
    const name = computeSha256(content);
    await this.#use("write to", async (store) => {
      const known = await store.info(name);
      if (known && !known.deleted && Date.now() - Date.parse(known.mtime) < KEEP_MS / 2) return;
      const bytes = Buffer.from(content);
      await store.putBlob({ name }, bytes, { timeout: computeTransferTimeout(bytes.length) });
    });
    return name;
  }

  async get(name: string): Promise<Buffer> {
    const content = await this.#use("read from", async (store) => {
      const known = await store.info(name);
      if (!known) return null;
      return new Promise<Uint8Array | null>((resolve, reject) => {
        const cancel = realClock.after(computeTransferTimeout(known.size), () =>
          reject(new Error("the download stalled")),
        );
        void store.getBlob(name).then(resolve, reject).finally(cancel);
      });
    });
    if (content && computeSha256(content) === name) return Buffer.from(content);
    throw new CannotGoOn(`The blob ${name} is ${content ? "damaged" : "missing"} in the object store ${this.bucket}.`);
  }
}
