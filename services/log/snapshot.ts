// Stores the state of a long log as it was last folded, so that `status` need not fold it again. Deleting a snapshot
// loses nothing, and no command that writes or verifies ever reads it. Like lines.ts, this loads little.
import fs from "node:fs";
import path from "node:path";
import v8 from "node:v8";
import { computeSha256 } from "../../src/base/hash.js";
import type { Step } from "../../src/projections/step-list.js";
import type { RunView } from "../../src/projections/status.js";
import { EXECUTABLE } from "../system/installed.js";
import type { Cursor } from "./read.js";

/** All that `status` prints. */
export interface StatusSummary {
  live: boolean;
  view: RunView;
  /** What to print while the run stands still, and while a process drives it. The next steps depend on git too. */
  wordings: Record<"still" | "driven", { text: string; steps: Step[] }>;
  /** The branch that the run started from. A conversation has no branches, and so has null. */
  from?: string | null;
}

export interface Snapshot {
  cursor: Cursor;
  summary: StatusSummary;
  /** The run's state is serialised separately, because it is needed only once the log has grown. */
  state: Buffer;
}

interface Stored extends Snapshot {
  build: string;
  /** The time at which the log file last changed. */
  changed: number;
}

const SUM_LENGTH = 64;
const locateSnapshot = (log: string): string => path.join(path.dirname(log), "snapshot");

/**
 * Identifies this build, because the state's shape may differ between builds. Building or installing replaces the
 * executable.
 */
function identifyBuild(): string {
  const stat = fs.statSync(EXECUTABLE, { throwIfNoEntry: false });
  return `${stat?.ino} ${stat?.ctimeMs}`;
}

function endsWithEvent(log: string, { offset, hash }: Cursor): boolean {
  const wanted = Buffer.from(`"hash":"${hash}"}\n`);
  const [handle, found] = [fs.openSync(log, "r"), Buffer.alloc(wanted.length)];
  try {
    fs.readSync(handle, found, 0, found.length, offset - found.length);
    return found.equals(wanted);
  } finally {
    fs.closeSync(handle);
  }
}

/**
 * Returns the log's snapshot, if the log still has the event that it ends at. `current` says that the log has not grown
 * since.
 */
export function readSnapshot(log: string): (Snapshot & { current: boolean }) | undefined {
  try {
    const bytes = fs.readFileSync(locateSnapshot(log));
    const body = bytes.subarray(SUM_LENGTH);
    if (bytes.toString("latin1", 0, SUM_LENGTH) !== computeSha256(body)) return undefined;
    const { build, changed, ...snapshot } = v8.deserialize(body) as Stored;
    const { size, ctimeMs } = fs.statSync(log);
    const current = size === snapshot.cursor.offset;
    const edited = current && ctimeMs !== changed;
    if (build === identifyBuild() && !edited && endsWithEvent(log, snapshot.cursor)) return { ...snapshot, current };
  } catch {
    // Then the log is folded from its start.
  }
  return undefined;
}

export function writeSnapshot(log: string, snapshot: Snapshot): void {
  const draft = `${locateSnapshot(log)}.${process.pid}.tmp`;
  try {
    const body = v8.serialize({
      ...snapshot,
      build: identifyBuild(),
      changed: fs.statSync(log).ctimeMs,
    } satisfies Stored);
    fs.writeFileSync(draft, Buffer.concat([Buffer.from(computeSha256(body)), body]));
    fs.renameSync(draft, locateSnapshot(log));
  } catch {
    // A reader may lack the right to write, and if the disk is full, the log will say so.
    if (fs.existsSync(draft)) fs.rmSync(draft);
  }
}
