// Records where a run's plan file is, and finds the file again later.
import fs from "node:fs";
import path from "node:path";
import { computeSha256 } from "../../src/base/hash.js";
import { replaceNoBreakSpaces } from "../../src/documents/spaces.js";
import type { RunState } from "../../src/state/state.js";
import { toCanonicalPath, toRootRelative } from "../config/user-files.js";
import { type Repository, findRepository } from "../git/repository.js";
import type { PlanSource } from "./plan-files.js";

/** Finds a run's plan file. Its path changes when the repository is moved or copied, or its worktree is removed. */
export async function findPlanFile({ started: { source } }: RunState, { root, gitDir }: Repository): Promise<string> {
  const here = source.path === undefined ? source.file : toCanonicalPath(path.join(root, source.path));
  if (here === source.file || !fs.existsSync(source.file)) return here;
  const oldRoot = source.file.slice(0, -(source.path ?? "").length);
  const owner = await findRepository(oldRoot).catch(() => undefined);
  return owner?.gitDir === gitDir ? source.file : here;
}

/** Builds the log's reference to a plan's file and text. */
export function describePinnedSource(
  { file, text }: PlanSource,
  format: string,
  root: string,
): RunState["started"]["source"] {
  return { file, format, blob: computeSha256(text), path: toRootRelative(root, file) || undefined };
}

/** Returns a plan as this run reads it, in its format. A run of release 0.1.0 reads every no-break space as a space. */
export function readAsRunDoes({ started }: RunState, source: PlanSource): PlanSource {
  const text = started.keeps_spaces ? source.text : replaceNoBreakSpaces(source.text);
  return { ...source, text, format: started.source.format };
}

export function isPinnedText(state: RunState, source: PlanSource): boolean {
  return state.started.source.blob === computeSha256(readAsRunDoes(state, source).text);
}
