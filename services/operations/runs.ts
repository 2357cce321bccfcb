import fs from "node:fs";
import path from "node:path";
import { describeError } from "../../src/base/errors.js";
import { computeSha256 } from "../../src/base/hash.js";
import type { RunStatus } from "../../src/projections/status.js";
import type { TaskCounts } from "../../src/projections/task-counts.js";
import type { RunState } from "../../src/state/state.js";
import { toDisplayName } from "../config/user-files.js";
import { openRepository } from "../git/repository.js";
import { type IndexEntry, type RunFiles, RunStore, type RunSummary } from "../log/store.js";
import { VERSION } from "../system/version.js";
import type { OperationOptions } from "./options.js";

export type ListedRun = { run: string; plan: string; started: string } & (
  | { status: RunStatus; driven: boolean; tasks: TaskCounts; usage: RunState["usage"] }
  | { status: "damaged"; error: string }
);

export interface RunList {
  view: { runs: ListedRun[] };
  /** Each run's plan file as the user would type it, by the run's id. */
  planNames: Map<string, string>;
}

/**
 * Ties a summary to the log that it was computed from, and to the version that computed it. The summary is part of the
 * checksum, so that a damaged one is computed again too.
 */
function computeChecksum({ size, ctimeMs }: fs.Stats, summary: RunSummary | undefined): string {
  return computeSha256(JSON.stringify([VERSION, size, ctimeMs, summary]));
}

/** Returns the summary that the index holds if it is still valid. Otherwise it folds the log, and updates the entry. */
async function refreshSummary(entry: IndexEntry, log: string): Promise<RunSummary> {
  // This comes before the fold, so that an event which is appended in between makes the summary invalid.
  const stat = fs.statSync(log);
  if (entry.summary && entry.checksum === computeChecksum(stat, entry.summary)) return entry.summary;
  const summary = (await import("../runs/status.js")).summariseRun(log);
  Object.assign(entry, { summary, checksum: computeChecksum(stat, summary) });
  return summary;
}

async function describeRun(entry: IndexEntry, files: RunFiles): Promise<ListedRun> {
  const about = { run: entry.id, plan: entry.plan, started: entry.at };
  try {
    const { live, status, tasks, usage } = await refreshSummary(entry, files.log);
    const driven = live && (await import("../nats/cluster-files.js")).isDriven(files);
    return { ...about, status, driven, tasks, usage };
  } catch (error) {
    return { ...about, status: "damaged", error: describeError(error) };
  }
}

/** Lists the repository's runs, the latest first. */
export async function listRuns({ cwd }: OperationOptions): Promise<RunList> {
  const store = new RunStore((await openRepository(cwd)).gitDir);
  const entries = store.list();
  const summaries = entries.map(({ summary }) => summary);
  const runs = await Promise.all(entries.map((entry) => describeRun(entry, store.files(entry.id))));
  if (entries.some(({ summary }, index) => summary !== summaries[index])) store.saveIndex(entries);
  const planNames = new Map(
    entries.map(({ id, plan }) => [id, path.isAbsolute(plan) ? toDisplayName(plan, cwd) : plan]),
  );
  return { view: { runs: runs.reverse() }, planNames };
}
