import type { Git } from "./git.js";
import { type Applying, type Commit, applyWork, commitTree, readCommit } from "./objects.js";
import { isAncestor } from "./repository.js";

/** Applies what `work` changed since its own parent, whatever history that has in common with `onto`. */
export async function pickWork(git: Git, onto: Commit, work: string): Promise<Applying> {
  const commit = await readCommit(git, work);
  const [parent] = commit.parents;
  if (parent === undefined || parent === onto.id) return { commit };
  // Before git 2.40, merge-tree cannot be told its merge base. It finds the right one if `onto`'s tree is committed on
  // the same parent as `work`.
  const reparented = await commitTree(git, { tree: onto.tree, parent, message: "Stand-in\n" });
  const merged = await applyWork(git, { ...onto, id: reparented }, work);
  if ("conflicts" in merged) return merged;
  const { tree, message } = merged.commit;
  return {
    commit: { id: await commitTree(git, { tree, parent: onto.id, message }), tree, parents: [onto.id], message },
  };
}

/**
 * Resolves to `parent` plus the commits of `target` that `tip` has merged since, so that `tip` differs from the result
 * only by its own work. If that merge had conflicts, it resolves to `parent`.
 */
export async function addMergedCommits(git: Git, parent: string, tip: string, target: string): Promise<string> {
  const shared = await git.runOrUndefined(["merge-base", tip, target]);
  if (shared === undefined || (await isAncestor(git, shared, parent))) return parent;
  const merged = await applyWork(git, await readCommit(git, parent), shared);
  return "conflicts" in merged ? parent : merged.commit.id;
}
