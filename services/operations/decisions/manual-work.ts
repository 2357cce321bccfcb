// Turns work that a person made into one commit on top of a commit of the run. Their checkout is only read (I9).
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { BadInput } from "../../../src/base/errors.js";
import { matchesAny } from "../../../src/base/paths/globs.js";
import { listSome, shortenHash } from "../../../src/base/text/clip.js";
import { toOneLine } from "../../../src/base/text/escape.js";
import type { Supplied } from "../../../src/events/parts.js";
import { nameRunBranch, nameSuppliedRef } from "../../../src/model/refs.js";
import { deniesKeys } from "../../../src/model/settings.js";
import { findWithheld } from "../../../src/secrets/withheld.js";
import { type RunState, type TaskState, getAttempt } from "../../../src/state/state.js";
import { toByteString } from "../../checkouts/snapshot.js";
import { buildReplacement, readStorage } from "../../checkouts/withhold.js";
import { readChanges } from "../../git/changes.js";
import type { Git } from "../../git/git.js";
import { commitTree, readCommit } from "../../git/objects.js";
import { pickWork } from "../../git/pick.js";
import { updateRef } from "../../git/refs.js";
import { isAncestor, resolveCommit } from "../../git/repository.js";
import { findAddedTokens } from "../../git/secrets-in-change.js";
import { readSettings } from "../../git/settings.js";

type Change = NonNullable<Supplied["change"]>;

const formatCommitMessage = (task: TaskState): string => `Work on ${toOneLine(task.id)} by hand, not countersigned\n`;

const refusesKeys = ({ settings }: RunState): boolean => deniesKeys(settings.rulebook);

async function keepUnderRef(git: Git, { run }: RunState, change: Change): Promise<Change> {
  await updateRef(git, nameSuppliedRef(run, change.commit), change.commit);
  return change;
}

/** Finds the commit at which a person's fix left the run's history. */
async function findFixBase(
  git: Git,
  state: RunState,
  { previous }: TaskState,
  tip: string,
): Promise<string | undefined> {
  const shared = await git.runOrUndefined(["merge-base", state.head, tip]);
  if (!state.transplanted || !previous || !(await isAncestor(git, previous.commit, tip))) return shared;
  // Work that a fork carried over is based on the first run's history, and so is a fix on top of it, unless the person
  // has merged the new history in.
  const hasMerged = shared !== undefined && !(await isAncestor(git, shared, previous.base));
  return hasMerged ? shared : previous.base;
}

/** Commits all that a ref has changed since it left the run's history. */
export async function commitChangeAt(git: Git, state: RunState, task: TaskState, ref: string): Promise<Change> {
  const tip = await resolveCommit(git, ref);
  if (tip === undefined) throw new BadInput(`--from ${ref} is no commit. Commit your work, then name its branch.`);
  const base = await findFixBase(git, state, task, tip);
  if (base === undefined) {
    const start = task.kept.at(-1) ?? nameRunBranch(state.run);
    throw new BadInput(`--from ${ref} shares no history with the run. Make your fix on top of ${start}.`);
  }
  const { tree } = await readCommit(git, tip);
  // The person can rewrite their own commit, but a ref of the run would keep a token for good (I12).
  const [token] = refusesKeys(state) ? await findAddedTokens(git, base, await readChanges(git, base, tree)) : [];
  if (token) throw new BadInput(`--from ${ref}: ${token.message}`);
  return keepUnderRef(git, state, {
    base,
    commit: await commitTree(git, { tree, parent: base, message: formatCommitMessage(task) }),
  });
}

/** Commits the person's uncommitted changes to the task's `files`, on top of the commit that the task waited on. */
export async function commitWorkingChange(
  git: Git,
  state: RunState,
  task: TaskState,
): Promise<{ change: Change; paths: string[] } | undefined> {
  const status = await git.run(["status", "--porcelain", "-z", "--no-renames", "--untracked-files=all"]);
  const paths = status
    .split("\0")
    .map((entry) => entry.slice(3))
    .filter(
      (file) => file && matchesAny(task.spec.files ?? [], file) && !state.settings.rulebook.guarded.includes(file),
    );
  const parent = await resolveCommit(git, "HEAD");
  if (paths.length === 0 || parent === undefined) return undefined;

  await refuseWithheldFiles(git, state, parent, paths);
  const work = await commitTree(git, {
    tree: await writeTreeWith(git, parent, paths),
    parent,
    message: formatCommitMessage(task),
  });
  const { base } = getAttempt(task);
  const moved = await pickWork(git, await readCommit(git, base), work);
  if ("commit" in moved) return { change: await keepUnderRef(git, state, { base, commit: moved.commit.id }), paths };
  throw new BadInput(
    `Your changes to ${listSome(moved.conflicts)} do not apply to ${shortenHash(base)}, which task ${task.id} runs on. ` +
      "Make them on that commit, or commit them and add --from REF.",
  );
}

/**
 * Refuses secrets and oversized files before git stores them, because a ref of the run would keep them for good (I12).
 */
async function refuseWithheldFiles(git: Git, state: RunState, base: string, paths: readonly string[]): Promise<void> {
  const screening = { git, base, refusesKeys: refusesKeys(state) };
  const getStorage = await readStorage(git, await readSettings(path.join(git.cwd, ".git")), paths.map(toByteString));
  for (const name of paths) {
    const file = path.join(git.cwd, name);
    const stat = fs.lstatSync(file, { throwIfNoEntry: false });
    if (!stat?.isFile() && !stat?.isSymbolicLink()) continue;
    const standIn = await buildReplacement(screening, getStorage(toByteString(name)), Buffer.from(file), stat);
    const [finding] = standIn ? findWithheld([{ path: name, patch: "", added: [String(standIn)], removed: [] }]) : [];
    if (finding) throw new BadInput(`${finding.message} Then approve again.`);
  }
}

async function writeTreeWith(git: Git, commit: string, paths: readonly string[]): Promise<string> {
  const folder = fs.mkdtempSync(path.join(os.tmpdir(), "countersign-"));
  const env = { GIT_INDEX_FILE: path.join(folder, "index") };
  try {
    await git.run(["read-tree", commit], { env });
    await git.run(["update-index", "--add", "--remove", "-z", "--stdin"], { env, input: `${paths.join("\0")}\0` });
    return await git.run(["write-tree"], { env });
  } finally {
    fs.rmSync(folder, { recursive: true, force: true });
  }
}
