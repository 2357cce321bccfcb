// Manages a repository's checkouts. They live in the user's cache folder, and all runs of the repository share them.
import fs from "node:fs";
import path from "node:path";
import * as z from "zod";
import { settingsSchema } from "../../src/model/settings.js";
import type { Role } from "../../src/protocol/messages.js";
import type { Repository } from "../git/repository.js";
import { killMarkedProcesses } from "../process/marked-processes.js";
import { listIfThere, readIfThere, writeDurably } from "../system/durable.js";
import { type Lock, tryLock } from "../system/lock.js";
import { Checkout } from "./checkout.js";
import { findCacheFolder } from "./folders.js";

const unsavedSchema = z.object({
  run: z.string(),
  job: z.number(),
  task: z.string(),
  base: z.string(),
  baseTree: z.string(),
  /** The tree as `setup` left it. The agent's change is whatever differs from this tree. */
  baseline: z.string(),
  /** Paths that are no part of the work; see `snapshot`. */
  aside: z.array(z.string()),
  settings: settingsSchema,
  /** The variables among `secrets` that were set. Without their values the work cannot be searched for them. */
  secrets: z.array(z.string()),
});
/**
 * A record that is written before an agent starts and removed once its work is under a ref. While it exists, the
 * checkout is not reused (I8).
 */
export type Unsaved = z.infer<typeof unsavedSchema>;

const NOTE = "unsaved.json";
const CHECKOUT_NAME = /^(executor|auditor)-\d+$/;

function readUnsavedNote(folder: string): Unsaved | undefined {
  const text = readIfThere(path.join(folder, NOTE));
  return text === undefined ? undefined : unsavedSchema.parse(JSON.parse(text));
}

export class Lease {
  readonly #note: string;

  constructor(
    readonly checkout: Checkout,
    readonly lock: Lock,
  ) {
    this.#note = path.join(checkout.folder, NOTE);
  }

  get unsaved(): Unsaved | undefined {
    return readUnsavedNote(this.checkout.folder);
  }

  set unsaved(note: Unsaved | undefined) {
    if (note) writeDurably(this.#note, JSON.stringify(note));
    else fs.rmSync(this.#note, { force: true });
  }

  release(): void {
    this.lock.release();
  }
}

/** The names of the checkout to try first, and of those not to take. */
export interface CheckoutWishes {
  preferred?: string;
  avoided?: readonly string[];
}

export class CheckoutPool {
  #recovering: Promise<unknown> = Promise.resolve();

  constructor(
    readonly repository: Repository,
    readonly folder: string = findCacheFolder(repository),
    /** The folder of the setup cache. */
    readonly setups: string = path.join(folder, "setup"),
  ) {}

  /** Locks the checkout of this name, unless a live process holds it. */
  async take(name: string, lockFolder: (folder: string) => Lock | undefined = tryLock): Promise<Lease | undefined> {
    const lock = lockFolder(path.join(this.folder, name));
    if (!lock) return undefined;
    const role = name.startsWith("auditor") ? "auditor" : "executor";
    const checkout = new Checkout(this.repository, fs.realpathSync(path.join(this.folder, name)), role, this.setups);
    if (lock.abandoned) await killMarkedProcesses(checkout.mark);
    return new Lease(checkout, lock);
  }

  /**
   * Locks a free checkout, without cleaning it. Each role has its own checkouts, so a gate never runs where an agent
   * has worked (I7).
   */
  async lease(role: Role, { preferred, avoided = [] }: CheckoutWishes = {}): Promise<Lease> {
    for (let number = -1; ; number++) {
      const name = number < 0 ? preferred?.match(CHECKOUT_NAME)?.[0] : `${role}-${number}`;
      const lease = name === undefined || avoided.includes(name) ? undefined : await this.take(name);
      if (lease && !lease.unsaved) return lease;
      lease?.release();
    }
  }

  /** The names of the checkouts that exist. */
  names(): string[] {
    return listIfThere(this.folder).filter((entry) => CHECKOUT_NAME.test(entry));
  }

  /** Whether any checkout, locked or not, holds unsaved work of one of these jobs. */
  holdsWorkOf(run: string, jobs: readonly number[]): boolean {
    const notes = this.names().map((name) => readUnsavedNote(path.join(this.folder, name)));
    return notes.some((note) => note?.run === run && jobs.includes(note.job));
  }

  /**
   * Stops the processes that dead owners left running, and calls `save` for each checkout with unsaved work of this
   * run.
   */
  recover(run: string, save: (lease: Lease) => Promise<unknown>): Promise<void> {
    const sweep = async (): Promise<void> => {
      for (const name of this.names()) {
        const lease = await this.take(name);
        try {
          if (lease?.unsaved?.run === run) await save(lease);
        } finally {
          lease?.release();
        }
      }
    };
    // Recoveries run one at a time, because a second one would skip the checkout that the first is still saving.
    const done = this.#recovering.then(sweep);
    this.#recovering = done.catch(() => {});
    return done;
  }
}
