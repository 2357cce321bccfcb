import { BadInput, CannotGoOn } from "../../src/base/errors.js";
import type { Author } from "../../src/events/schema.js";
import { Git } from "./git.js";

export interface Repository {
  /** The user's checkout. It is only ever read (I9). */
  root: string;
  /** The common git directory. */
  gitDir: string;
  objectFormat: string;
  git: Git;
}

export const OWN_IDENTITY: Author = { name: "countersign", email: "countersign@localhost" };

/** The repository around a folder, if there is one. */
export async function findRepository(folder: string): Promise<Repository | undefined> {
  const query = ["rev-parse", "--path-format=absolute", "--show-toplevel", "--git-common-dir", "--show-object-format"];
  const { exit, stdout, stderr } = await new Git(folder).tryRun(query);
  if (exit !== 0 && !stderr.includes("not a git repository"))
    throw new BadInput(`git cannot use ${folder}: ${stderr.trim()}`);
  const [root, gitDir, objectFormat] = stdout.toString().split("\n");
  return exit === 0 && root && gitDir && objectFormat ? { root, gitDir, objectFormat, git: new Git(root) } : undefined;
}

export async function openRepository(folder: string): Promise<Repository> {
  const repository = await findRepository(folder);
  if (repository) return repository;
  throw new BadInput(`${folder} is not in a git repository. Run countersign inside one, or name one with -C DIR.`);
}

/** Throws if git is older than 2.38, which introduced `merge-tree --write-tree`. */
export async function requireRecentGit(git: Git): Promise<void> {
  const version = await git.run(["version"]);
  const [major = 0, minor = 0] = (version.match(/\d+/g) ?? []).map(Number);
  if (major * 1000 + minor < 2038)
    throw new CannotGoOn(`countersign needs git 2.38 or later, and this is ${version}. Upgrade it.`);
}

export function resolveCommit(git: Git, revision: string): Promise<string | undefined> {
  return git.runOrUndefined(["rev-parse", "--verify", "--quiet", "--end-of-options", `${revision}^{commit}`]);
}

/** A commit counts as its own ancestor. */
export async function isAncestor(git: Git, older: string, newer: string): Promise<boolean> {
  return (await git.tryRun(["merge-base", "--is-ancestor", older, newer])).exit === 0;
}

export async function readAuthor(git: Git): Promise<Author> {
  const [, name, email] = /^(.+) <(.*)>/.exec((await git.runOrUndefined(["var", "GIT_AUTHOR_IDENT"])) ?? "") ?? [];
  return name !== undefined && email !== undefined ? { name, email } : OWN_IDENTITY;
}

/** The paths that differ from HEAD in the user's checkout. */
export async function listUncommittedPaths(git: Git): Promise<string[]> {
  const status = await git.run(["status", "--porcelain", "-z", "--no-renames", "--untracked-files=normal"]);
  return status.split("\0").flatMap((entry) => entry.slice(3) || []);
}
