// An attempt's conversation with its agent, kept on this machine from one phase to the next.
// A note says that a conversation can be continued. A phase removes the note when it starts, and writes a new one only
// if it ends in order, so the phase after a crash starts afresh.
import fs from "node:fs";
import path from "node:path";
import * as z from "zod";
import { computeSha256 } from "../../src/base/hash.js";
import { LIMITS } from "../../src/base/limits.js";
import type { Told } from "../../src/briefs/prompt.js";
import { type Usage, parseAgentJson, usageSchema } from "../../src/model/agent-output.js";
import { findAgent } from "../../src/model/settings.js";
import { TIERS } from "../../src/model/task.js";
import type { PhaseJob } from "../../src/protocol/messages.js";
import type { CheckoutWishes } from "../checkouts/pool.js";
import { listIfThere, readIfThere } from "../system/durable.js";
import { lstatIfThere } from "../system/trees.js";
import { type ConversationAccess, isAttemptPhase } from "./harness.js";

const noteSchema = z.object({
  job: z.number(),
  /** A hash of all that must be the same in the phase that continues it. */
  terms: z.string(),
  cwd: z.string(),
  folder: z.string(),
  id: z.string(),
  told: z.array(z.string()),
  totals: usageSchema.optional(),
  /** The places in the program's own folders from which files were taken. */
  claimed: z.array(z.string()),
});
type Note = z.infer<typeof noteSchema>;

export const locateConversations = (cacheFolder: string): string => path.join(cacheFolder, "conversations");

const nameAfterTask = ({ run, task }: PhaseJob): string => computeSha256(JSON.stringify([run, task.id])).slice(0, 16);
const readNote = (file: string): Note | undefined => noteSchema.safeParse(parseAgentJson(readIfThere(file) ?? "")).data;
const remove = (file: string): void => fs.rmSync(file, { recursive: true, force: true });
const isOlder = (file: string, ms: number): boolean => Date.now() - (lstatIfThere(file)?.mtimeMs ?? 0) > ms;

function hashTerms({ settings, task, phase, account, base }: PhaseJob, cwd: string): string {
  const agent = findAgent(settings, task.agent ?? "");
  return computeSha256(JSON.stringify([agent, account, task.model?.[TIERS[phase]], task, base, cwd]));
}

/** Moves a file or a folder, also to another disk. */
function move(from: string, to: string): void {
  if (!lstatIfThere(from)) return;
  fs.cpSync(from, to, { recursive: true, verbatimSymlinks: true, preserveTimestamps: true });
  remove(from);
}

/**
 * Without a sandbox each checkout has a path of its own, and a conversation can go on only at the same path. So a task
 * asks for the checkout that it had, and leaves other tasks theirs.
 */
export function findCheckoutWishes(store: string, job: PhaseJob): CheckoutWishes {
  const own = `${nameAfterTask(job)}.json`;
  const readCheckoutName = (name: string): string | undefined => {
    const cwd = readNote(path.join(store, name))?.cwd;
    return cwd && path.basename(path.dirname(cwd));
  };
  const avoided = listIfThere(store)
    .filter(
      (name) => name.endsWith(".json") && name !== own && !isOlder(path.join(store, name), LIMITS.reservedCheckoutMs),
    )
    .flatMap((name) => readCheckoutName(name) ?? []);
  return { preferred: readCheckoutName(own), avoided };
}

export class AgentConversation implements ConversationAccess {
  /** The program's name for the conversation. A harness sets it, and without it nothing is kept. */
  id?: string;
  /** What the conversation has been told. It is set only if this phase continues one. */
  readonly told?: Told;
  #folder?: string;
  #totals?: Usage;
  readonly #claimed: string[] = [];
  readonly #name: string;

  /** A second agent's phase, and the answer to a question, leave the attempt's conversation as it is. */
  constructor(
    readonly store: string,
    readonly job: PhaseJob,
    readonly cwd: string,
    answering = false,
  ) {
    const isOwn = isAttemptPhase(job.phase) && !answering;
    this.#name = isOwn ? nameAfterTask(job) : "once";
    if (!isOwn) return;
    const note = readNote(this.#noteFile);
    const fits = note && note.job === job.follows && note.terms === hashTerms(job, cwd) && fs.existsSync(note.folder);
    for (const name of listIfThere(store)) {
      const file = path.join(store, name);
      if (fits && file === note.folder) continue;
      if (name.startsWith(this.#name) || isOlder(file, LIMITS.conversationMs)) remove(file);
    }
    if (!fits) return;
    [this.id, this.told, this.#folder, this.#totals] = [note.id, note.told, note.folder, note.totals];
    this.#claimed = note.claimed;
    this.#claimed.forEach((file, index) => move(this.#locateClaimed(index), file));
  }

  get #noteFile(): string {
    return path.join(this.store, `${this.#name}.json`);
  }

  #makeFolder(): string {
    if (this.#folder !== undefined) return this.#folder;
    fs.mkdirSync(this.store, { recursive: true, mode: 0o700 });
    this.#folder = fs.realpathSync(fs.mkdtempSync(path.join(this.store, `${this.#name}-`)));
    fs.mkdirSync(path.join(this.#folder, "files"));
    return this.#folder;
  }

  #locateClaimed(index: number): string {
    return path.join(this.#makeFolder(), `claimed-${index}`);
  }

  /** A folder for the program to write, which lasts as long as the conversation. */
  get folder(): string {
    return path.join(this.#makeFolder(), "files");
  }

  /**
   * Names a file that the program keeps for this conversation among the user's own. It is there only while a phase
   * runs, so the user's history stays as it was, and a reviewer cannot read it.
   */
  claim(file: string): void {
    if (!this.#claimed.includes(file)) this.#claimed.push(file);
  }

  /** Takes totals that a program counts over the whole conversation, and returns this phase's part of them. */
  subtractEarlier(totals: Usage): Usage {
    const earlier = this.#totals;
    this.#totals = totals;
    if (!earlier || totals.input_tokens < earlier.input_tokens) return totals;
    return {
      input_tokens: totals.input_tokens - earlier.input_tokens,
      output_tokens: Math.max(0, totals.output_tokens - earlier.output_tokens),
      cost_usd: totals.cost_usd && Math.max(0, totals.cost_usd - (earlier.cost_usd ?? 0)),
    };
  }

  /** Keeps the conversation for the next phase. */
  keep(told: Told): void {
    const { id, job, cwd } = this;
    if (id === undefined) return this.discard();
    const [folder, claimed] = [this.#makeFolder(), this.#claimed];
    claimed.forEach((file, index) => move(file, this.#locateClaimed(index)));
    const terms = hashTerms(job, cwd);
    const note: Note = { job: job.id, terms, cwd, folder, id, told: [...told], totals: this.#totals, claimed };
    fs.writeFileSync(this.#noteFile, JSON.stringify(note));
  }

  /** Removes the conversation, which holds all that the agent read, unmasked. */
  discard(): void {
    for (const file of [...this.#claimed, this.#folder ?? []].flat()) remove(file);
  }
}
