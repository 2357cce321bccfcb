// Computes a run's status, starting from its snapshot if it has one.
import v8 from "node:v8";
import { evolve } from "../../machines/orchestrator/evolve.js";
import { suggestStepsForRun } from "../../src/projections/next-steps.js";
import { buildRunView, getRunStatus } from "../../src/projections/status.js";
import { formatSummary } from "../../src/projections/summary.js";
import { countTasksByStatus } from "../../src/projections/task-counts.js";
import { type RunState, isLive } from "../../src/state/state.js";
import { type Cursor, loadLog, readEvents } from "../log/read.js";
import { type Snapshot, type StatusSummary, writeSnapshot } from "../log/snapshot.js";
import type { RunSummary } from "../log/store.js";

/** A shorter log is folded so quickly that it needs no snapshot. */
export const SNAPSHOT_FROM_BYTES = 1 << 20;

export interface Folded {
  state: RunState;
  cursor: Cursor;
}

export function foldFrom(log: string, snapshot: Snapshot | undefined): Folded {
  if (!snapshot) return loadLog(log);
  const cursor = { ...snapshot.cursor };
  let state = v8.deserialize(snapshot.state) as RunState;
  for (const event of readEvents(log, cursor)) state = evolve(state, event);
  return { state, cursor };
}

export function summariseStatus(log: string, state: RunState): StatusSummary {
  const word = (driven: boolean): StatusSummary["wordings"]["still"] => ({
    text: formatSummary(state, { driven, next: [] }),
    steps: suggestStepsForRun(state, driven),
  });
  const [live, still] = [isLive(state), word(false)];
  const from = state.started.conversation ? null : state.started.branch;
  return { live, view: buildRunView(state, log), wordings: { still, driven: live ? word(true) : still }, from };
}

export function summariseRun(log: string): RunSummary {
  const { state } = loadLog(log);
  return { live: isLive(state), status: getRunStatus(state), tasks: countTasksByStatus(state), usage: state.usage };
}

export function keepSnapshot(log: string, { state, cursor }: Folded): void {
  if (cursor.offset < SNAPSHOT_FROM_BYTES) return;
  writeSnapshot(log, { cursor, summary: summariseStatus(log, state), state: v8.serialize(state) });
}
