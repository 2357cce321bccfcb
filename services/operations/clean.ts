import { openRepository } from "../git/repository.js";
import { RunStore } from "../log/store.js";
import { removeUnusedGoalFiles } from "./goals/goal-files.js";
import type { RunOptions } from "./options.js";
import { type CleanItem, findCandidates } from "./upkeep/clean-candidates.js";

const DAY_MS = 86_400_000;

export interface CleanOptions extends RunOptions {
  /** The number of idle days after which a run is old. */
  olderThan: number;
  force?: boolean;
  dryRun?: boolean;
  /** Receives all that was found, before anything is removed. */
  onFound?: (items: readonly CleanItem[]) => void;
}

type ItemView = Pick<CleanItem, "kind" | "name" | "path" | "bytes" | "note"> & { reason?: string };

export interface CleanResult {
  dry_run: boolean;
  bytes: number;
  removed: ItemView[];
  kept: ItemView[];
}

function describeItem({ kind, name, path, bytes, keep, note }: CleanItem): ItemView {
  return { kind, name, path, bytes, reason: keep, note };
}

/** Removes checkouts, caches and old runs. Work that has not landed stays, unless `force` is set. */
export async function cleanRepository(options: CleanOptions): Promise<CleanResult> {
  const { cwd, run, olderThan, force = false, dryRun = false } = options;
  const repository = await openRepository(cwd);
  const found = await findCandidates(repository, { run, force, olderThanMs: olderThan * DAY_MS });
  const going = found.filter(({ keep }) => keep === undefined);
  const bytes = going.reduce((sum, item) => sum + item.bytes, 0);
  options.onFound?.(found);
  for (const item of found) {
    if (going.includes(item) && !dryRun) await item.remove();
    else item.release();
  }
  if (!dryRun) removeUnusedGoalFiles(new RunStore(repository.gitDir));
  const kept = found.filter((item) => !going.includes(item));
  return { dry_run: dryRun, bytes, removed: going.map(describeItem), kept: kept.map(describeItem) };
}
