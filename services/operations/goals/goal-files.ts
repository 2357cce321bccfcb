// The plan of a `do` is kept in a file, so that the commands which take a run's plan work on its run too.
import fs from "node:fs";
import path from "node:path";
import type { RunStore } from "../../log/store.js";
import { listIfThere } from "../../system/durable.js";

export function locateGoalFile(store: RunStore, name: string): string {
  return path.join(store.folder, "goals", name);
}

/** The files are listed before the runs, because a new run is made before its file. */
export function removeUnusedGoalFiles(store: RunStore): void {
  const names = listIfThere(locateGoalFile(store, ""));
  if (names.length === 0) return;
  const used = new Set(store.list().map(({ plan }) => path.basename(plan)));
  for (const name of names)
    if (name.endsWith(".yaml") && !used.has(name)) fs.rmSync(locateGoalFile(store, name), { force: true });
}
