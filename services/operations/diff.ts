import fs from "node:fs";
import path from "node:path";
import { RUN_ID } from "../../src/model/refs.js";
import { type RunHistory, compareRuns, readRunHistory } from "../../src/projections/comparison.js";
import { findRepository } from "../git/repository.js";
import { readEvents } from "../log/read.js";
import { RunStore } from "../log/store.js";
import { generateTransitions } from "../log/transitions.js";
import type { OperationOptions } from "./options.js";
import { openRecord } from "./records/open.js";

/** A name means a run of this repository if there is one, even if a file has the same name. */
async function isFile(cwd: string, name: string): Promise<boolean> {
  if (!RUN_ID.test(name)) return true;
  const repository = await findRepository(cwd);
  return !(repository && new RunStore(repository.gitDir).has(name)) && fs.existsSync(path.resolve(cwd, name));
}

async function loadHistory(cwd: string, name: string): Promise<RunHistory> {
  const { files } = await openRecord((await isFile(cwd, name)) ? { cwd, log: name } : { cwd, run: name });
  return readRunHistory(generateTransitions(readEvents(files.log)));
}

/** Finds where two runs differ. Each is named by its id, its log or an export. */
export async function diffRuns({
  cwd,
  run,
  other,
}: OperationOptions & { run: string; other: string }): Promise<ReturnType<typeof compareRuns>> {
  return compareRuns([await loadHistory(cwd, run), await loadHistory(cwd, other)]);
}
