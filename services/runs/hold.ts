// Takes a run for this process, by taking its lock and then opening its log.
import { CannotGoOn } from "../../src/base/errors.js";
import type { RunState } from "../../src/state/state.js";
import { FileLog } from "../log/file-log.js";
import { loadLog } from "../log/read.js";
import type { RunFiles } from "../log/store.js";
import { type Lock, findLockOwner, tryLock } from "../system/lock.js";

/** A run whose lock this process holds. */
export interface HeldRun {
  state: RunState;
  log: FileLog;
  release(): void;
}

export function lockRun(files: RunFiles, kind?: string): Lock {
  const lock = tryLock(files.folder, kind);
  if (lock) return lock;
  const pid = findLockOwner(files.folder)?.pid;
  throw new CannotGoOn(
    `Another process${pid ? ` (${pid})` : ""} has the run ${files.id}. Follow it with: countersign status --run ${files.id}`,
  );
}

/** Opens a locked run's log, and cuts off a batch that was only partly written. */
export function openLog(files: RunFiles, lock: Lock): Omit<HeldRun, "release"> {
  const { state, cursor } = loadLog(files.log);
  // Reading takes time. If another process has taken the run since, its events must not be cut off.
  if (!lock.held()) throw new CannotGoOn(`Another process has taken the run ${files.id}.`);
  return { state, log: new FileLog(files.log, cursor.offset) };
}

/** Takes a run's lock and opens its log. */
export function holdRun(files: RunFiles): HeldRun {
  const lock = lockRun(files);
  try {
    const { state, log } = openLog(files, lock);
    return {
      state,
      log,
      release() {
        log.close();
        lock.release();
      },
    };
  } catch (error) {
    lock.release();
    throw error;
  }
}
