// Stores the user's own working tree as a commit. Their files, index and refs stay as they are (I9).
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { BadInput } from "../../src/base/errors.js";
import { listSome } from "../../src/base/text/clip.js";
import { Git } from "../git/git.js";
import { type Commit, commitTree, readCommit } from "../git/objects.js";
import { type Repository, resolveCommit } from "../git/repository.js";
import { takeSnapshotInPlace } from "./snapshot.js";

/** A split index would write into the user's git directory, and `safecrlf` would refuse to store some files. */
const SETTINGS = ["core.splitIndex=false", "core.safecrlf=false"];

async function refuseUnfinishedMerge(git: Git): Promise<void> {
  const [unmerged, merging] = await Promise.all([
    git.run(["ls-files", "--unmerged", "-z"]),
    resolveCommit(git, "MERGE_HEAD"),
  ]);
  const conflicts = [...new Set(Array.from(unmerged.matchAll(/\t([^\0]+)/g), ([, name = ""]) => name))];
  if (conflicts.length === 0 && merging === undefined) return;
  const where = conflicts.length > 0 ? `, with conflicts in ${listSome(conflicts)}` : "";
  const what = merging === undefined ? "A rebase or a command like it" : "A merge";
  throw new BadInput(`${what} is in progress${where}. Finish it or abort it first; \`git status\` says how.`);
}

/** The copy keeps the index's time, because git tells by that time which of its entries it cannot trust. */
async function copyIndex(git: Git, copy: string): Promise<void> {
  const index = await git.run(["rev-parse", "--path-format=absolute", "--git-path", "index"]);
  if (fs.existsSync(index)) fs.cpSync(index, copy, { preserveTimestamps: true });
}

/**
 * Returns a commit on `HEAD` with the staged, unstaged and new files, or `HEAD` itself if there are none. No ref names
 * it. As in an agent's work, a secret or an oversized file is stored as a marker, so learn the config's secrets first.
 * `refusesKeys` is false when the config lets private keys and providers' tokens land.
 */
export async function commitWorkingTree(repository: Repository, refusesKeys = true): Promise<Commit> {
  const { root, git: usersGit } = repository;
  const id = await resolveCommit(usersGit, "HEAD");
  if (id === undefined) throw new BadInput("This repository has no commit yet. Make one first.");
  const own = fs.mkdtempSync(path.join(os.tmpdir(), "countersign-"));
  try {
    const index = path.join(own, "index");
    const [head] = await Promise.all([
      readCommit(usersGit, id),
      refuseUnfinishedMerge(usersGit),
      copyIndex(usersGit, index),
    ]);
    const git = new Git(root, { GIT_INDEX_FILE: index }, SETTINGS);
    const source = { git, origin: repository, tree: root, own, submodules: new Map() };
    const tree = await takeSnapshotInPlace(source, { base: head.tree, refusesKeys, aside: [] });
    if (tree === head.tree) return head;
    const message = "Uncommitted work";
    return { id: await commitTree(git, { tree, parent: id, message }), tree, parents: [id], message };
  } finally {
    fs.rmSync(own, { recursive: true, force: true });
  }
}

/**
 * Returns a commit on `HEAD` with what `git commit` would store. No ref names it. In a pre-commit hook, git names the
 * index that it is about to commit, which `git commit -a` makes apart from the usual one.
 */
export async function commitStagedFiles({ root, git: usersGit }: Repository, head: string): Promise<string> {
  const named = process.env.GIT_INDEX_FILE;
  const own = fs.mkdtempSync(path.join(os.tmpdir(), "countersign-"));
  try {
    const index = path.join(own, "index");
    await refuseUnfinishedMerge(usersGit);
    await copyIndex(named ? new Git(root, { GIT_INDEX_FILE: named }) : usersGit, index);
    const tree = await new Git(root, { GIT_INDEX_FILE: index }, SETTINGS).run(["write-tree"]);
    return await commitTree(usersGit, { tree, parent: head, message: "Staged work" });
  } finally {
    fs.rmSync(own, { recursive: true, force: true });
  }
}
