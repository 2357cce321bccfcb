// Remembers where a run's work was pushed. A fork onto a new base shares the record of the run that it came from, so
// both go to one pull request.
import path from "node:path";
import * as z from "zod";
import { CannotGoOn } from "../../../src/base/errors.js";
import type { RunState } from "../../../src/state/state.js";
import type { Git } from "../../git/git.js";
import { loadLog } from "../../log/read.js";
import type { RunStore } from "../../log/store.js";
import { readIfThere, writeDurably } from "../../system/durable.js";

const remoteBranch = z.object({ remote: z.string(), branch: z.string() });

const pushesSchema = z.object({
  head: remoteBranch,
  target: remoteBranch,
  /** The commits that countersign made and pushed, oldest first. Only these may ever be overwritten. */
  commits: z.array(z.string()),
  /** The commit that was pushed last. */
  tip: z.string().optional(),
  /** Whether the pull request was last made a draft. A person's own choice stands until the run's outcome changes. */
  draft: z.boolean().optional(),
});
export type Pushes = z.infer<typeof pushesSchema>;

export interface PushRecord {
  pushes?: Pushes;
  save(pushes: Pushes): void;
}

function parsePushes(file: string, text: string): Pushes {
  try {
    return pushesSchema.parse(JSON.parse(text));
  } catch {
    throw new CannotGoOn(`${file} is damaged. Delete it, and name the pull request's branch with --branch.`);
  }
}

export function openPushRecord(store: RunStore, state: RunState): PushRecord {
  const locate = (run: string): string => path.join(store.files(run).folder, "pushes.json");
  const lineage = new Set([state.run]);
  for (const run of lineage) {
    const [file, text] = [locate(run), readIfThere(locate(run))];
    if (text !== undefined)
      return { pushes: parsePushes(file, text), save: (next) => writeDurably(file, JSON.stringify(next)) };
    const from = (run === state.run ? state : loadLog(store.files(run).log).state).forked?.from;
    if (from !== undefined && store.has(from)) lineage.add(from);
  }
  const file = locate([...lineage].at(-1) ?? state.run);
  return { save: (next) => writeDurably(file, JSON.stringify(next)) };
}

/** Lists the commits up to `tip` that are in the history of none of `known`, and that countersign did not push. */
export async function listOthersCommits(
  git: Git,
  tip: string,
  known: readonly string[],
  pushes: Pushes | undefined,
): Promise<string[]> {
  const own = new Set(pushes?.commits);
  const listing = await git.run(["rev-list", "--ignore-missing", tip, "--not", ...known]);
  return listing.split("\n").filter((commit) => commit !== "" && !own.has(commit));
}
