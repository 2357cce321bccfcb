// Finds what a repository's runs no longer need. Nothing here removes anything until an item's `remove` is called.
import { randomUUID } from "node:crypto";
import fs from "node:fs";
import path from "node:path";
import { execa } from "execa";
import { describeError, getErrorCode } from "../../../src/base/errors.js";
import { listSome } from "../../../src/base/text/clip.js";
import { DamagedLog } from "../../../src/events/chain.js";
import { nameRunBranch } from "../../../src/model/refs.js";
import { type RunState, isFinished } from "../../../src/state/state.js";
import { CheckoutPool, type Lease } from "../../checkouts/pool.js";
import { inspectBranch } from "../../git/branch.js";
import type { Git } from "../../git/git.js";
import type { Repository } from "../../git/repository.js";
import { loadLog } from "../../log/read.js";
import { type RunFiles, RunStore, isConversation } from "../../log/store.js";
import { isInCluster } from "../../nats/cluster-files.js";
import { listIfThere } from "../../system/durable.js";
import { type Lock, findLockOwner, tryLock } from "../../system/lock.js";
import { removeTree } from "../../system/trees.js";

export interface CleanCriteria {
  /** If this is set, only this run is considered, however recent it is. */
  run?: string;
  olderThanMs: number;
  /** If this is true, what holds unlanded work is removed too. */
  force: boolean;
}

export interface CleanItem {
  kind: "run" | "checkout" | "cache";
  name: string;
  path: string;
  bytes: number;
  /** The reason why the item stays. Without one, it is removed. */
  keep?: string;
  /** Whether it stays because another process is using it. */
  inUse?: boolean;
  /** Whether `--force` would remove it. */
  forcible?: boolean;
  /** Says what else is removed with the item, or is left behind. */
  note?: string;
}

export interface CleanCandidate extends CleanItem {
  remove(): Promise<void>;
  /** Releases the item's lock, if the item stays. */
  release(): void;
}

type Found = Omit<CleanCandidate, "bytes">;
const IN_USE = { keep: "it is in use", inUse: true };
const TRASH = /^removed-/;

/**
 * Finds and locks what can be removed, so that what is shown is what is removed. Call `remove` or `release` on each
 * item.
 */
export async function findCandidates(repository: Repository, criteria: CleanCriteria): Promise<CleanCandidate[]> {
  const [store, pool] = [new RunStore(repository.gitDir), new CheckoutPool(repository)];
  const ids = criteria.run === undefined ? store.list().map(({ id }) => id) : [store.find(criteria.run).id];
  const leases = new Map<string, Lease | undefined>();
  for (const name of pool.names()) leases.set(name, await pool.take(name, lockForRemoval));
  const unsavedOf = new Set([...leases.values()].map((lease) => lease?.unsaved?.run));

  const runs: Found[] = [];
  for (const id of ids) runs.push(await assessRun(repository.git, store.files(id), criteria, unsavedOf.has(id)));
  const isBeingRemoved = (run: string): boolean =>
    runs.some(({ name, keep }) => name === run && keep === undefined) || (criteria.force && !store.has(run));

  const others: Found[] = [];
  for (const [name, lease] of leases) {
    const unsaved = lease?.unsaved;
    const holds =
      unsaved && !isBeingRemoved(unsaved.run) ? `it holds unsaved work of the run ${unsaved.run}` : undefined;
    if (criteria.run !== undefined && unsaved?.run !== criteria.run) lease?.release();
    else {
      const about = { ...(lease ? { keep: holds } : IN_USE), forcible: unsaved && !store.has(unsaved.run) };
      others.push({ ...describeFolder(pool.folder, name, "checkout"), ...about, release: () => lease?.release() });
    }
  }
  const busy = [...runs, ...others].some(({ inUse }) => inUse);
  for (const name of criteria.run === undefined ? listIfThere(pool.folder) : []) {
    if (["setup", "packages", "conversations"].includes(name) || TRASH.test(name))
      others.push({ ...describeFolder(pool.folder, name, "cache"), ...(busy && IN_USE) });
  }
  return Promise.all([...others, ...runs].map(async (found) => ({ ...found, bytes: await measureFolder(found.path) })));
}

/** A full disk has no room even for a lock, and that is when `clean` is needed most. Nobody else can take one either. */
function lockForRemoval(folder: string): Lock | undefined {
  try {
    return tryLock(folder);
  } catch (error) {
    if (!["ENOSPC", "EDQUOT"].includes(getErrorCode(error) ?? "")) throw error;
    return findLockOwner(folder) ? undefined : { abandoned: true, held: () => true, release() {} };
  }
}

function describeFolder(parent: string, name: string, kind: CleanItem["kind"]): Found {
  const folder = path.join(parent, name);
  return { kind, name, path: folder, remove: () => discard(folder, parent), release() {} };
}

/** Renames the folder first, so that no other process finds it half removed. */
async function discard(folder: string, bin: string): Promise<void> {
  const trash = path.join(bin, `removed-${randomUUID()}`);
  fs.renameSync(folder, trash);
  await removeTree(trash);
}

async function assessRun(git: Git, files: RunFiles, criteria: CleanCriteria, unsaved: boolean): Promise<Found> {
  const { id, folder, log } = files;
  const found: Found = { kind: "run", name: id, path: folder, remove: () => Promise.resolve(), release() {} };
  if (isInCluster(files) || findLockOwner(folder)) return { ...found, ...IN_USE };
  const written = fs.statSync(log).mtimeMs;
  if (criteria.run === undefined && Date.now() - written < criteria.olderThanMs)
    return { ...found, keep: "it is recent" };

  const prefix = `refs/countersign/${id}/`;
  const refs = await listRefs(git, prefix);
  const { tip, checkout } = await inspectBranch(git, id);
  const holders =
    tip === undefined ? [] : await listRefs(git, "--contains", tip, "refs/heads", "refs/tags", "refs/remotes");
  const merged = holders.some((ref) => !/^refs\/(heads|remotes\/[^/]+)\/countersign\//.test(ref));
  // The work of a conversation is in the person's own files.
  const kept = isConversation(log) ? [] : refs.filter((ref) => !ref.startsWith(`${prefix}_`));
  const unmerged = tip !== undefined && !merged;
  const reason =
    findUnfinishedWork(log) ??
    (unsaved ? "a checkout holds its unsaved work" : undefined) ??
    (kept.length > 0 ? `it keeps work that did not land: ${listSome(kept, 3)}` : undefined) ??
    (unmerged ? `${nameRunBranch(id)} is not merged` : undefined);
  if (reason !== undefined && !criteria.force) return { ...found, keep: reason, forcible: true };

  const lock = lockForRemoval(folder);
  if (lock) found.release = () => lock.release();
  if (!lock || fs.statSync(log).mtimeMs !== written) return { ...found, ...IN_USE };

  const dropsBranch = merged && checkout === undefined;
  const branch = dropsBranch ? `with its merged branch` : tip && `the branch ${nameRunBranch(id)} stays`;
  return {
    ...found,
    note: [kept.length > 0 && `with the work in ${listSome(kept, 3)}`, branch].filter(Boolean).join("; ") || undefined,
    async remove() {
      const toDelete = [...refs, ...(dropsBranch ? [`refs/heads/${nameRunBranch(id)} ${tip}`] : [])];
      await git.run(["update-ref", "--stdin"], { input: toDelete.map((ref) => `delete ${ref}\n`).join("") });
      await discard(folder, path.resolve(folder, "../.."));
    },
  };
}

async function listRefs(git: Git, ...query: string[]): Promise<string[]> {
  return (await git.run(["for-each-ref", "--format=%(refname)", ...query])).split("\n").filter(Boolean);
}

/** Says what would be lost with the run, according to its log. */
function findUnfinishedWork(log: string): string | undefined {
  let state: RunState;
  try {
    ({ state } = loadLog(log));
  } catch (error) {
    const cause = error instanceof DamagedLog ? `The log is damaged at event ${error.seq}` : describeError(error);
    return `its log cannot be read (${cause})`;
  }
  if (!isFinished(state)) return "it is not finished";
  return state.artifacts.length > 0 ? "it keeps artifacts" : undefined;
}

async function measureFolder(folder: string): Promise<number> {
  // du still prints a total when it cannot read some of the files.
  const { stdout } = await execa("du", ["-sk", folder], { reject: false, stdin: "ignore" });
  return (parseInt(stdout) || 0) * 1024;
}
