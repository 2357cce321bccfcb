// Elects the leader. The lease only chooses who should write. The log itself keeps other writers out (I3).
import type { KV } from "nats";
import * as z from "zod";
import { BadInput } from "../../src/base/errors.js";
import { NoAnswer } from "../bus/bus.js";
import type { Connection } from "../nats/connection.js";
import { BUCKET, ensureStream, retryJetStream } from "../nats/jetstream.js";
import { ensureLogStream } from "../nats/stream-log.js";
import { realClock } from "../system/clock.js";

const [NAME, KEY] = ["countersign-lease", "leader"];
const BEAT_MS = 500;
/**
 * A standby takes the lease after seeing it unchanged this many times. Counting avoids comparing two machines' clocks.
 */
const SILENT_BEATS = 10;
const FRESH_MS = 4 * BEAT_MS;

const leaseSchema = z.object({ holder: z.string().nullable(), repository: z.string() });

/** A period in which one orchestrator leads without a break. */
export interface Term {
  /** Says whether the lease was renewed so recently that no standby can have taken it. */
  fresh(): boolean;
  /** Resolves after the next renewal. Rejects with NoAnswer once the term is over. */
  confirm(): Promise<void>;
  over: AbortSignal;
}

export class Election {
  #bucket?: KV;
  #seen = { revision: 0, beats: 0 };
  #renewedAt = -Infinity;
  #term?: AbortController;
  #waiting: ((leading: boolean) => void)[] = [];
  #wake?: () => void;

  /** `repository` distinguishes this repository's orchestrators from those of another. */
  constructor(
    readonly connection: Connection,
    readonly repository: string,
  ) {}

  /** Creates what is missing on the server. */
  async prepare(): Promise<void> {
    await retryJetStream("set up JetStream", () => this.#open());
  }

  async #open(): Promise<KV> {
    const { nats, replicas } = this.connection;
    await ensureLogStream(nats, replicas);
    const limits = { max_msgs_per_subject: 1, num_replicas: replicas };
    await ensureStream(nats, { name: `KV_${NAME}`, subjects: [`$KV.${NAME}.>`], ...BUCKET, ...limits });
    return (this.#bucket = await nats.jetstream({ timeout: 1500 }).views.kv(NAME, { bindOnly: true }));
  }

  /**
   * Competes for the lease until `signal` aborts, and calls `lead` at the start of each term. Then it releases the
   * lease.
   */
  async compete(signal: AbortSignal, lead: (term: Term) => void): Promise<void> {
    signal.addEventListener("abort", () => this.#wake?.());
    try {
      while (!signal.aborted) {
        const [asked, waiting] = [performance.now(), this.#waiting.length];
        const leading = await this.#renewOrTake().catch((error: unknown) => {
          if (error instanceof BadInput) throw error;
          this.#bucket = undefined;
        });
        if (leading) {
          this.#renewedAt = asked;
          for (const waiter of this.#waiting.splice(0, waiting)) waiter(true);
          if (!this.#term) lead(this.#startTerm());
        }
        if (!signal.aborted && !(leading && this.#waiting.length > 0)) await this.#pause();
      }
    } finally {
      const led = this.#term !== undefined;
      this.#endTerm();
      if (led) await this.#bucket?.update(KEY, this.#encodeLease(null), this.#seen.revision).catch(() => {});
    }
  }

  #pause(): Promise<void> {
    return new Promise((resolve) => {
      const cancel = realClock.after(BEAT_MS, resolve);
      this.#wake = () => resolve(cancel());
    });
  }

  #encodeLease(holder: string | null): string {
    return JSON.stringify({ holder, repository: this.repository });
  }

  /** Renews or takes the lease if it may, and says whether it has it. Throws when that is not known. */
  async #renewOrTake(): Promise<boolean> {
    const bucket = this.#bucket ?? (await this.#open());
    const entry = await bucket.get(KEY);
    const revision = entry?.revision ?? 0;
    const lease = entry?.operation === "PUT" ? leaseSchema.parse(entry.json()) : undefined;
    // Even if the lease is free again, another orchestrator may have led meanwhile, so this term's state is out of
    // date.
    if (lease?.holder !== this.connection.name) this.#endTerm();
    if (lease?.holder && lease.holder !== this.connection.name) {
      const renewed = revision !== this.#seen.revision;
      if (renewed && this.#seen.revision > 0 && lease.repository !== this.repository) {
        throw new BadInput(
          `This NATS account serves another repository, ${lease.repository}. Give each repository a server or an account of its own.`,
        );
      }
      this.#seen = { revision, beats: renewed ? 0 : this.#seen.beats + 1 };
      if (this.#seen.beats < SILENT_BEATS) return false;
    }
    const value = this.#encodeLease(this.connection.name);
    this.#seen = { revision: await bucket.put(KEY, value, { previousSeq: revision }), beats: 0 };
    return true;
  }

  #startTerm(): Term {
    const { signal: over } = (this.#term = new AbortController());
    return {
      over,
      fresh: () => !over.aborted && performance.now() - this.#renewedAt < FRESH_MS,
      confirm: () =>
        new Promise((resolve, reject) => {
          const settle = (leading: boolean): void =>
            leading ? resolve() : reject(new NoAnswer("This orchestrator no longer leads."));
          if (over.aborted) return settle(false);
          this.#waiting.push(settle);
          this.#wake?.();
        }),
    };
  }

  #endTerm(): void {
    this.#term?.abort();
    this.#term = undefined;
    for (const waiter of this.#waiting.splice(0)) waiter(false);
  }
}
