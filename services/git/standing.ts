// Compares a run's work with the repository's branches as they are now. It uses no network.
import { nameRunBranch } from "../../src/model/refs.js";
import type { Standing } from "../../src/projections/branches.js";
import type { Git } from "./git.js";
import { findBranchRef, listRemotes } from "./remotes.js";

export interface RunPlace {
  run: string;
  base: string;
  head: string;
  /** The full name of the branch that the run started from. Without it, the one that is checked out is taken. */
  from?: string;
  /** A process drives the run, and may move its branch at any moment. */
  driven: boolean;
}

const shortenRef = (ref: string): string => ref.replace(/^refs\/\w+\//, "");

export async function readStanding(git: Git, { run, base, head, from, driven }: RunPlace): Promise<Standing> {
  const own = `refs/heads/${nameRunBranch(run)}`;
  const start = from ?? (await findBranchRef(git, "HEAD")) ?? own;
  const [listing, remotes] = await Promise.all([
    git.run(["for-each-ref", "--format=%(refname) %(objectname) %(upstream)", own, start]),
    listRemotes(git),
  ]);
  const rows = listing.split("\n").map((line) => line.split(" "));
  const find = (ref: string): string[] => rows.find(([name]) => name === ref) ?? [];
  const standing: Standing = { moved: !driven && (find(own)[1] ?? head) !== head, hasRemote: remotes.length > 0 };
  if (head === base || start === own) return standing;
  const [, tip, upstream] = find(start);
  for (const ref of [tip === base ? undefined : start, upstream]) {
    const counts = ref && (await git.runOrUndefined(["rev-list", "--left-right", "--count", `${head}...${ref}`, "--"]));
    if (!ref || !counts) continue;
    const [unmerged, commits = 0] = counts.split("\t").map(Number);
    if (unmerged === 0) return { ...standing, mergedInto: shortenRef(ref) };
    if (commits > 0) standing.ahead ??= { branch: shortenRef(ref), commits };
  }
  return standing;
}
