// Writes refs that only countersign writes.
import fs from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { CannotGoOn } from "../../src/base/errors.js";
import { type Git, type GitResult, createGitError } from "./git.js";

/** git holds a ref's lock for a moment. One that stays unchanged for this long was left by a crash. */
const STALE_MS = 3000;
const REFTABLE_PATIENCE_MS = 30_000;
const REFTABLE_PAUSE_MS = 100;

/** A reftable's one lock is shared with the user's own git, so it is waited for and never removed. */
async function runWhenUnlocked(git: Git, args: readonly string[]): Promise<GitResult> {
  const deadline = performance.now() + REFTABLE_PATIENCE_MS;
  while (performance.now() < deadline) {
    const result = await git.tryRun(args);
    if (!/cannot lock references|reftable: .*(lock|concurrent)/.test(result.stderr)) return result;
    await sleep(REFTABLE_PAUSE_MS);
  }
  throw new CannotGoOn(
    "The repository's refs stay locked. If no other git is running, remove reftable/tables.list.lock from its git directory.",
  );
}

/**
 * Moves a ref. With `from`, the ref must still point there ("" means that it must not exist). A stale lock on this ref
 * is removed.
 */
export async function updateRef(git: Git, ref: string, to: string, from?: string): Promise<void> {
  const args = ["update-ref", "-m", "countersign", ref, to, ...(from === undefined ? [] : [from])];
  const result = await runWhenUnlocked(git, args);
  if (result.exit === 0) return;
  const lock = /Unable to create '(.+\.lock)': File exists/s.exec(result.stderr)?.[1];
  if (!lock?.endsWith(`/${ref}.lock`)) throw createGitError(args, result);
  const readLockTime = (): number | undefined => fs.statSync(lock, { throwIfNoEntry: false })?.mtimeMs;
  const first = readLockTime();
  if (first !== undefined) await sleep(Math.min(STALE_MS, Math.max(0, first + STALE_MS - Date.now())));
  if (readLockTime() === first) fs.rmSync(lock, { force: true });
  await git.run(args);
}
