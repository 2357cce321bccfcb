// A repository's checkouts, in the user's cache folder and shared by all its runs.
import fs from "node:fs";
import path from "node:path";
import * as z from "zod";
import { settingsSchema } from "../../src/model/settings.js";
import type { Role } from "../../src/protocol/messages.js";
import type { Repository } from "../git/repository.js";
import { reap } from "../process/reap.js";
import { listIfThere, readIfThere, writeDurably } from "../system/durable.js";
import { type Lock, tryLock } from "../system/lock.js";
import { Checkout } from "./checkout.js";
import { cacheFolder } from "./folders.js";

const unsavedSchema = z.object({
  run: z.string(),
  job: z.number(),
  task: z.string(),
  base: z.string(),
  baseTree: z.string(),
  /** The files after `setup`. The change is what differs from these. */
  baseline: z.string(),
  /** Paths that are no part of the work; see `snapshot`. */
  aside: z.array(z.string()),
  settings: settingsSchema,
  /** The variables among `secrets` that were set. Without their values the work cannot be searched for them. */
  secrets: z.array(z.string()),
});
/** Written before an agent starts and removed once its work is under a ref. Until then the checkout is not reused (I8). */
export type Unsaved = z.infer<typeof unsavedSchema>;

const NOTE = "unsaved.json";

function noteIn(folder: string): Unsaved | undefined {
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
    return noteIn(this.checkout.folder);
  }

  set unsaved(note: Unsaved | undefined) {
    if (note) writeDurably(this.#note, JSON.stringify(note));
    else fs.rmSync(this.#note, { force: true });
  }

  release(): void {
    this.lock.release();
  }
}

export class CheckoutPool {
  #recovering: Promise<unknown> = Promise.resolve();

  constructor(
    readonly repository: Repository,
    readonly folder: string = cacheFolder(repository),
  ) {}

  /** One checkout, unless a live process has it. */
  async take(name: string, lockFolder: (folder: string) => Lock | undefined = tryLock): Promise<Lease | undefined> {
    const lock = lockFolder(path.join(this.folder, name));
    if (!lock) return undefined;
    const role = name.startsWith("auditor") ? "auditor" : "executor";
    const checkout = new Checkout(this.repository, fs.realpathSync(path.join(this.folder, name)), role);
    if (lock.abandoned) await reap(checkout.mark);
    return new Lease(checkout, lock);
  }

  /** A free checkout, as its last user left it. Each role has its own, so no agent has been where a gate runs (I7). */
  async lease(role: Role): Promise<Lease> {
    for (let number = 0; ; number++) {
      const lease = await this.take(`${role}-${number}`);
      if (lease && !lease.unsaved) return lease;
      lease?.release();
    }
  }

  /** The names of the checkouts that exist. */
  names(): string[] {
    return listIfThere(this.folder).filter((entry) => /^(executor|auditor)-\d+$/.test(entry));
  }

  /** Whether a checkout holds work of one of these jobs that is not saved yet, whoever has it. */
  holdsWorkOf(run: string, jobs: readonly number[]): boolean {
    const notes = this.names().map((name) => noteIn(path.join(this.folder, name)));
    return notes.some((note) => note?.run === run && jobs.includes(note.job));
  }

  /** Stops what dead owners left running, and has `save` save the work that they left of one run. */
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
    // One sweep at a time: a second would pass over the checkout that the first is still saving.
    const done = this.#recovering.then(sweep);
    this.#recovering = done.catch(() => {});
    return done;
  }
}
