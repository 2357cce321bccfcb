// Keeps what the hook must remember between two events of a conversation. The verdicts are in the run's log.
import { randomUUID } from "node:crypto";
import fs from "node:fs";
import path from "node:path";
import type { HookedAgent } from "../../../src/agents/stop-hooks.js";
import { computeSha256 } from "../../../src/base/hash.js";
import type { Repository } from "../../git/repository.js";
import { listIfThere, readIfThere } from "../../system/durable.js";

/** The working tree at one moment. */
export interface TreeRecord {
  fingerprint: string;
  commit: string;
}

/** A turn is open from its prompt until the agent may stop. */
export interface Turn {
  /** The id of its task, once one of its stops is in the log. */
  id?: string;
  startedAt: number;
  prompts: string[];
  refusals: number;
  /** The last refusal, and what the person is told if the agent stands by it. */
  refused?: { tree: string; message: string };
}

export interface Memory {
  /** The base of the open turn, or else the working tree as the last turn left it. */
  base?: TreeRecord;
  turn?: Turn;
  /** Why the last prompt left no base. */
  failure?: string;
}

interface StoredMemory extends Memory {
  root: string;
  at: number;
}

/** An open turn of another conversation counts as abandoned after this long. */
const ABANDONED_MS = 3_600_000;
/** git prunes a commit that no ref names after two weeks, so an older memory may have lost its base. */
const FORGOTTEN_MS = 13 * 24 * 3_600_000;

function readMemory(file: string): StoredMemory | undefined {
  try {
    const memory = JSON.parse(readIfThere(file) ?? "") as StoredMemory;
    return Date.now() - memory.at < FORGOTTEN_MS ? memory : undefined;
  } catch {
    return undefined;
  }
}

/** One session of an agent, in one working tree. */
export class Conversation {
  /** The id of its run. */
  readonly run: string;
  readonly #folder: string;

  constructor(
    readonly repository: Repository,
    readonly agent: HookedAgent,
    readonly session: string,
  ) {
    this.run = `${agent}-${computeSha256(`${session}\0${repository.root}`).slice(0, 8)}`;
    this.#folder = path.join(repository.gitDir, "countersign/conversations");
  }

  recall(): Memory {
    return readMemory(path.join(this.#folder, this.run)) ?? {};
  }

  remember(memory: Memory): void {
    fs.mkdirSync(this.#folder, { recursive: true });
    const draft = path.join(this.#folder, `${randomUUID()}.tmp`);
    fs.writeFileSync(draft, JSON.stringify({ ...memory, root: this.repository.root, at: Date.now() }), { mode: 0o600 });
    fs.renameSync(draft, path.join(this.#folder, this.run));
  }

  /** Finds another conversation that was at work in the same folder during a turn, and removes forgotten ones. */
  findOverlap({ startedAt }: Turn): string | undefined {
    return listIfThere(this.#folder).find((run) => {
      if (run === this.run || run.endsWith(".tmp")) return false;
      const other = readMemory(path.join(this.#folder, run));
      if (!other) fs.rmSync(path.join(this.#folder, run), { force: true });
      return other?.root === this.repository.root && other.at > startedAt - (other.turn ? ABANDONED_MS : 0);
    });
  }
}
