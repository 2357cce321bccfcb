// Makes and combines trees and commits, with no checkout.
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { CannotGoOn } from "../../src/base/errors.js";
import type { Author } from "../../src/events/schema.js";
import type { ResultContext } from "../../src/policies/policy.js";
import { type Git, createGitError } from "./git.js";
import { OWN_IDENTITY } from "./repository.js";

export interface CommitSpec {
  tree: string;
  parent: string;
  /** A second parent. */
  merged?: string;
  message: string;
  author?: Author;
  /** An ISO time; by default, now. */
  at?: string;
  sign?: boolean;
}

/** The variables that make a commit's author its committer too. `at` is an ISO time; by default, now. */
export function buildIdentityVariables(author: Author, at?: string): Record<string, string> {
  const date = `@${Math.floor((at === undefined ? Date.now() : Date.parse(at)) / 1000)} +0000`;
  const env: Record<string, string> = {};
  for (const who of ["GIT_AUTHOR", "GIT_COMMITTER"]) {
    Object.assign(env, { [`${who}_NAME`]: author.name, [`${who}_EMAIL`]: author.email, [`${who}_DATE`]: date });
  }
  return env;
}

export function commitTree(
  git: Git,
  { tree, parent, merged, message, author = OWN_IDENTITY, at, sign }: CommitSpec,
): Promise<string> {
  const env = buildIdentityVariables(author, at);
  const parents = ["-p", parent, ...(merged === undefined ? [] : ["-p", merged])];
  return git.run(["commit-tree", sign ? "-S" : "--no-gpg-sign", ...parents, tree], { input: message, env });
}

export interface Commit {
  id: string;
  tree: string;
  parents: string[];
  message: string;
}

async function findCommit(git: Git, id: string): Promise<Commit | undefined> {
  const object = await git.readObject(id);
  return object?.type === "commit" ? parseCommit(id, object.content.toString().replace(/\n$/, "")) : undefined;
}

export async function readCommit(git: Git, id: string): Promise<Commit> {
  const commit = await findCommit(git, id);
  if (!commit) throw new CannotGoOn(`The repository has no commit ${id}. Fetch it from a copy.`);
  return commit;
}

export function parseCommit(id: string, text: string): Commit {
  const end = `${text}\n\n`.indexOf("\n\n");
  const readHeader = (name: string): string[] =>
    text
      .slice(0, end)
      .split("\n")
      .flatMap((line) => (line.startsWith(`${name} `) ? line.slice(name.length + 1) : []));
  return { id, tree: readHeader("tree")[0] ?? "", parents: readHeader("parent"), message: text.slice(end + 2) };
}

/** A file of a tree, if it has one there. */
export async function readFileAt(git: Git, tree: string, file: string): Promise<Buffer | undefined> {
  const name = path.posix.normalize(file);
  // git would read these from its working folder, and exit if they lead outside.
  if (/^\.\.?(\/|$)/.test(name)) return undefined;
  const object = await git.readObject(`${tree}:${name}`);
  return object?.type === "blob" ? object.content : undefined;
}

/** The functions with which a policy reads the files of a change, as they are after it and as they were before. */
export function createFileReaders(git: Git, before: string, after: string): Pick<ResultContext, "read" | "readBase"> {
  const readFrom = (tree: string) => async (file: string) => (await readFileAt(git, tree, file))?.toString();
  return { read: readFrom(after), readBase: readFrom(before) };
}

export type Applying = { commit: Commit } | { conflicts: string[] };

/** Applies what `work` changed since it parted from `onto`'s history. The result is a commit on `onto`. */
export async function applyWork(git: Git, onto: Commit, work: string): Promise<Applying> {
  const commit = await readCommit(git, work);
  if (commit.parents.join() === onto.id) return { commit };
  const args = ["merge-tree", "--write-tree", "--name-only", "--no-messages", "-z", onto.id, work];
  const result = await git.tryRun(args);
  // Exit 1 also means a bad revision; only a conflict prints a tree.
  const [tree, ...conflicts] = result.stdout.toString().split("\0").filter(Boolean);
  if (tree === undefined) throw createGitError(args, result);
  if (result.exit !== 0) return { conflicts };
  const { message } = commit;
  return {
    commit: { id: await commitTree(git, { tree, parent: onto.id, message }), tree, parents: [onto.id], message },
  };
}

/** Returns the tree `onto`, after taking from `to` every path that differs between `from` and `to`, or `only` some. */
export async function overlayTree(
  git: Git,
  onto: string,
  from: string,
  to: string,
  only?: (file: string) => boolean,
): Promise<string> {
  if (onto === from && !only) return to;
  // Names are bytes, which latin1 carries unchanged.
  const raw = (await git.runForBytes(["diff-tree", "-r", "-z", "--no-renames", from, to])).toString("latin1");
  const entries = [...raw.matchAll(/:\d+ (\d+) \w+ (\w+) \w+\0([^\0]+)\0/g)]
    .filter(([, , , name = ""]) => only?.(Buffer.from(name, "latin1").toString()) ?? true)
    .map(([, mode, id, name]) => `${mode} ${id}\t${name}\0`);
  return withEntries(git, onto, Buffer.from(entries.join(""), "latin1"));
}

/** The tree `onto`, changed by lines for `update-index -z --index-info`. */
export async function withEntries(git: Git, onto: string, entries: Buffer): Promise<string> {
  const folder = fs.mkdtempSync(path.join(os.tmpdir(), "countersign-"));
  const env = { GIT_INDEX_FILE: path.join(folder, "index") };
  try {
    await git.run(["read-tree", onto], { env });
    await git.run(["update-index", "-z", "--index-info"], { env, input: entries });
    return await git.run(["write-tree"], { env });
  } finally {
    fs.rmSync(folder, { recursive: true, force: true });
  }
}
