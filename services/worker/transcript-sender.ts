// Sends a job's transcript to its orchestrator in batches. The agent never waits for it: when the agent prints more
// than can be sent, the oldest words that are still unsent are left out, and an entry says so (I11).
import { LIMITS } from "../../src/base/limits.js";
import { formatCount } from "../../src/base/text/clip.js";
import type { TranscriptEntry } from "../../src/model/transcript.js";
import type { Clock } from "../system/clock.js";

/** How long entries are gathered before they are sent: at first, and once the transcript has reached its limit. */
const PAUSE_MS = { usual: 100, sampling: 1000 };
const BATCH_CHARS = 128 * 1024;
/** What an entry's other fields add to the size of its text. */
const ENTRY_CHARS = 100;

const measure = ({ text }: TranscriptEntry): number => text.length + ENTRY_CHARS;

/** The log bounds the number of audited calls, so they and their results are never left out. */
function mayLeaveOut(entry: TranscriptEntry): boolean {
  return entry.kind === "said" || entry.kind === "output" || (entry.kind === "result" && entry.call === undefined);
}

export class TranscriptSender {
  /** These entries are sent whatever follows them. */
  readonly #kept: TranscriptEntry[] = [];
  #keptChars = 0;
  /** These are the latest words, once the transcript has reached its limit. Newer ones push them out. */
  #latest: TranscriptEntry[] = [];
  #latestChars = 0;
  #cut?: { first: TranscriptEntry; chars: number };
  #cancelPause?: () => void;
  #sending?: Promise<void>;

  /** `send` resolves to false if the entries cannot be delivered any more. */
  constructor(
    readonly clock: Clock,
    readonly send: (entries: TranscriptEntry[]) => Promise<boolean>,
  ) {}

  add(entry: TranscriptEntry): void {
    const sampling = this.#keptChars > LIMITS.transcriptChars;
    if (sampling && mayLeaveOut(entry)) {
      this.#addToLatest(entry);
    } else {
      this.#keepLatest();
      this.#kept.push(entry);
      this.#keptChars += measure(entry);
    }
    this.#cancelPause ??= this.clock.after(PAUSE_MS[sampling ? "sampling" : "usual"], () => void this.flush());
  }

  /** Resolves once all that was added has been sent, or cannot be. It never rejects. */
  async flush(): Promise<void> {
    this.#cancelPause?.();
    this.#cancelPause = undefined;
    while (this.#sending) await this.#sending;
    this.#keepLatest();
    if (this.#kept.length === 0) return;
    await (this.#sending = this.#sendKept().finally(() => (this.#sending = undefined)));
  }

  #addToLatest(entry: TranscriptEntry): void {
    this.#latest.push(entry);
    this.#latestChars += measure(entry);
    while (this.#latestChars > 2 * LIMITS.transcriptEntryChars) {
      const first = this.#latest.shift() ?? entry;
      this.#latestChars -= measure(first);
      (this.#cut ??= { first, chars: 0 }).chars += first.text.length;
    }
  }

  #keepLatest(): void {
    if (this.#cut) {
      const { first, chars } = this.#cut;
      this.#kept.push({
        number: first.number,
        at: first.at,
        kind: "cut",
        text: `${formatCount(chars, "character")} cut`,
      });
    }
    this.#kept.push(...this.#latest);
    [this.#cut, this.#latest, this.#latestChars] = [undefined, [], 0];
  }

  async #sendKept(): Promise<void> {
    while (this.#kept.length > 0) {
      let chars = 0;
      const last = this.#kept.findIndex((entry) => (chars += measure(entry)) > BATCH_CHARS);
      const batch = this.#kept.splice(0, last < 0 ? this.#kept.length : last + 1);
      if (!(await this.send(batch).catch(() => false))) this.#kept.length = 0;
    }
  }
}
