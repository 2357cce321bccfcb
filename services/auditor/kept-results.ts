// Keeps the results of one run's commands on disk, so that no command runs twice on the same inputs. They lie in the
// cache folder, which a sandbox hides (I7). Losing them costs only time.
import fs from "node:fs";
import path from "node:path";
import * as z from "zod";
import { computeSha256 } from "../../src/base/hash.js";
import { testRunSchema } from "../../src/model/named-tests.js";
import { settingsSchema } from "../../src/model/settings.js";
import type { JobBase } from "../../src/protocol/messages.js";
import { findCacheFolder } from "../checkouts/folders.js";
import type { Repository } from "../git/repository.js";
import { listIfThere, writeDurably } from "../system/durable.js";
import { resolveLinks } from "../system/paths.js";
import { computeFingerprint, lstatIfThere } from "../system/trees.js";

/** The results of a run that has added none for this long are removed. */
const KEPT_MS = 7 * 24 * 3_600_000;

const keptResultSchema = z.object({
  ending: z.object({ exit: z.number().nullable(), timedOut: z.boolean(), output: z.string(), ms: z.number() }),
  /** See `TestedCommand`. */
  runs: z.array(testRunSchema),
  doubt: z.string().optional(),
  /** The command changed tracked files. */
  rewrote: z.boolean().optional(),
});
export type KeptResult = z.infer<typeof keptResultSchema>;

export interface CommandInputs {
  tree: string;
  command: string;
  env?: Record<string, string>;
  /** The commands that ran before it in the same checkout, and whose files it may have used. */
  after?: readonly string[];
}

/** These settings do not reach a command, and differ between the jobs of one run. */
const commandSettingsSchema = settingsSchema.omit({
  rulebook: true,
  mutation_budget: true,
  hidden: true,
  unsandboxed: true,
  budget: true,
  max_wait: true,
});

const findFolder = (repository: Repository, run: string): string =>
  path.join(findCacheFolder(repository), "results", computeSha256(run).slice(0, 16));

/** The commands that this process is running, by the file that will hold their result. */
const running = new Map<string, Promise<unknown>>();

export class KeptResults {
  readonly #folder: string;
  readonly #surroundings: unknown[];

  constructor(repository: Repository, { run, setup, artifacts = [], settings }: JobBase) {
    const copied = settings.copy?.map((name) =>
      computeFingerprint(resolveLinks(path.join(repository.root, name)) ?? ""),
    );
    this.#folder = findFolder(repository, run);
    this.#surroundings = [setup, artifacts, copied, commandSettingsSchema.parse(settings), process.env.PATH];
  }

  #locate({ tree, command, env = {}, after = [] }: CommandInputs): string {
    return path.join(this.#folder, computeSha256(JSON.stringify([tree, command, env, after, this.#surroundings])));
  }

  /** If this process is running the same command, this waits for it. That command has a timeout of its own (I11). */
  async find(inputs: CommandInputs, signal: AbortSignal): Promise<KeptResult | undefined> {
    const file = this.#locate(inputs);
    const other = running.get(file);
    if (other && !signal.aborted) {
      await new Promise((resolve) => {
        signal.addEventListener("abort", resolve, { once: true });
        other.then(resolve, resolve);
      });
    }
    signal.throwIfAborted();
    try {
      return keptResultSchema.parse(JSON.parse(fs.readFileSync(file, "utf8")));
    } catch {
      return undefined;
    }
  }

  /** Runs a command and keeps its result, unless it was stopped. */
  keep(inputs: CommandInputs, run: () => Promise<KeptResult>): Promise<KeptResult> {
    const file = this.#locate(inputs);
    const kept = run()
      .then((result) => {
        if (!result.ending.timedOut && result.ending.exit !== null) writeResult(file, result);
        return result;
      })
      .finally(() => running.delete(file));
    running.set(file, kept);
    return kept;
  }
}

function writeResult(file: string, result: KeptResult): void {
  try {
    const folder = path.dirname(file);
    if (fs.mkdirSync(folder, { recursive: true })) removeOldResults(path.dirname(folder));
    writeDurably(file, JSON.stringify(result));
  } catch {
    // A result that cannot be written, as on a full disk, costs only time.
  }
}

function removeOldResults(parent: string): void {
  for (const folder of listIfThere(parent).map((name) => path.join(parent, name))) {
    const written = lstatIfThere(folder)?.mtimeMs ?? 0;
    if (Date.now() - written > KEPT_MS) fs.rmSync(folder, { recursive: true, force: true });
  }
}

export function forgetResults(repository: Repository, run: string): void {
  fs.rmSync(findFolder(repository, run), { recursive: true, force: true });
}
