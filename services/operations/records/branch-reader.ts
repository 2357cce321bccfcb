// Reads a run's branch with isomorphic-git, so that `verify` does not depend on the git program that wrote it. git is
// asked only for what the library cannot read: SHA-256 and reftable repositories, objects that are borrowed from another
// repository or not fetched yet, and very large packs.
import { createHash } from "node:crypto";
import fs from "node:fs";
import { nameRunBranch } from "../../../src/model/refs.js";
import { inspectBranch } from "../../git/branch.js";
import type { Git } from "../../git/git.js";
import { type Commit, parseCommit } from "../../git/objects.js";

/** isomorphic-git holds a whole pack in memory to read one object from it. */
const LARGEST_FILE_BYTES = 64 << 20;

async function readSmallFile(...args: Parameters<typeof fs.promises.readFile>): Promise<string | Buffer> {
  if ((await fs.promises.stat(args[0] as string)).size > LARGEST_FILE_BYTES) throw new Error("The file is too large.");
  return fs.promises.readFile(...args);
}

/** An object's id is the hash of its content. git does not check that when it prints an object. */
function matchesId(id: string, content: Uint8Array): boolean {
  const hash = createHash(id.length === 64 ? "sha256" : "sha1");
  return hash.update(`commit ${content.length}\0`).update(content).digest("hex") === id;
}

export interface BranchReader {
  readTip(run: string): Promise<string | undefined>;
  /** Returns those of the commits that the repository has intact, by id. */
  readCommits(ids: readonly string[]): Promise<Map<string, Commit>>;
}

export async function openBranchReader(git: Git): Promise<BranchReader> {
  const [{ expandRef, resolveRef, readObject }, gitdir] = await Promise.all([
    import("isomorphic-git"),
    // A linked worktree's own directory holds neither branches nor objects.
    git.run(["rev-parse", "--path-format=absolute", "--git-common-dir"]),
  ]);
  const repository = { fs: { promises: { ...fs.promises, readFile: readSmallFile } }, gitdir, cache: {} };

  async function readContent(oid: string): Promise<Uint8Array | undefined> {
    try {
      // The parsed form would normalise the message's line ends, and `verify` compares the exact text.
      return (await readObject({ ...repository, oid, format: "content" })).object as Uint8Array;
    } catch {
      return (await git.readObject(oid))?.content;
    }
  }

  return {
    async readTip(run) {
      const ref = `refs/heads/${nameRunBranch(run)}`;
      try {
        // If the branch is gone, the library would accept a tag that has the branch's full name.
        if ((await expandRef({ ...repository, ref })) === ref) return await resolveRef({ ...repository, ref });
      } catch {
        // git either reads the branch below, or confirms that it is gone.
      }
      return (await inspectBranch(git, run)).tip;
    },
    async readCommits(ids) {
      const commits = new Map<string, Commit>();
      for (const id of ids) {
        const content = await readContent(id);
        if (content && matchesId(id, content))
          commits.set(id, parseCommit(id, Buffer.from(content).toString().replace(/\n$/, "")));
      }
      return commits;
    },
  };
}
