// Keeps a worker from being taken for lost while it computes, as when it parses a very large change.
import { Worker } from "node:worker_threads";
import type { Role } from "../../src/protocol/messages.js";
import type { Access } from "../nats/access.js";
import { TIMING } from "../system/clock.js";
import { locateInPackage } from "../system/installed.js";

export interface ThreadData {
  access: Access;
  role: Role;
}

export interface Heartbeat {
  subject: string;
  message: object;
}

const THREAD = locateInPackage("dist/services/cluster/heartbeat-thread.js");

/** The thread starts with the first job. Each message to it also says that the main thread is not busy. */
export class SpareHeartbeats {
  readonly #heartbeats = new Set<Heartbeat>();
  readonly #timer = setInterval(() => this.#tell(), TIMING.beatMs / 2).unref();
  #thread?: Worker;

  constructor(readonly data: ThreadData) {}

  /** Has a heartbeat sent whenever the main thread cannot send it, until the returned function is called. */
  add(heartbeat: Heartbeat): () => void {
    // A thread that could not connect is started again with the next job.
    this.#thread ??= new Worker(THREAD, { workerData: this.data }).on("error", () => (this.#thread = undefined));
    this.#heartbeats.add(heartbeat);
    this.#tell();
    return () => void this.#heartbeats.delete(heartbeat);
  }

  async close(): Promise<void> {
    clearInterval(this.#timer);
    await this.#thread?.terminate();
  }

  #tell(): void {
    this.#thread?.postMessage([...this.#heartbeats]);
  }
}
