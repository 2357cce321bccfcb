// Writes refs that only countersign writes.
import fs from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { type Git, createGitError } from "./git.js";

/** git holds a ref's lock for a moment. One that stays unchanged for this long was left by a crash. */
const STALE_MS = 3000;

/**
 * Moves a ref. With `from`, the ref must still point there ("" means that it must not exist). A stale lock on this ref
 * is removed.
 */
export async function updateRef(git: Git, ref: string, to: string, from?: string): Promise<void> {
  const args = ["update-ref", "-m", "countersign", ref, to, ...(from === undefined ? [] : [from])];
  const result = await git.tryRun(args);
  if (result.exit === 0) return;
  const lock = /Unable to create '(.+\.lock)': File exists/s.exec(result.stderr)?.[1];
  if (!lock?.endsWith(`/${ref}.lock`)) throw createGitError(args, result);
  const readLockTime = (): number | undefined => fs.statSync(lock, { throwIfNoEntry: false })?.mtimeMs;
  const first = readLockTime();
  if (first !== undefined) await sleep(Math.min(STALE_MS, Math.max(0, first + STALE_MS - Date.now())));
  if (readLockTime() === first) fs.rmSync(lock, { force: true });
  await git.run(args);
}
