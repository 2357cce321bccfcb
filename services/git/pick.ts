import type { Git } from "./git.js";
import { type Applying, type Commit, applyWork, commitTree, readCommit } from "./objects.js";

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
