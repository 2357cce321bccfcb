// How a run remembers its plan's file, and finds it again.
import fs from "node:fs";
import path from "node:path";
import { sha256 } from "../../src/base/hash.js";
import type { RunState } from "../../src/state/state.js";
import { canonical, withinRoot } from "../config/user-files.js";
import { type Repository, findRepository } from "../git/repository.js";
import type { PlanSource } from "./plan-files.js";

/** Where a run's plan is now. If the repository was moved or copied, or its worktree removed, that is not where it was. */
export async function planFileOf({ started: { source } }: RunState, { root, gitDir }: Repository): Promise<string> {
  const here = source.path === undefined ? source.file : canonical(path.join(root, source.path));
  if (here === source.file || !fs.existsSync(source.file)) return here;
  const oldRoot = source.file.slice(0, -(source.path ?? "").length);
  const owner = await findRepository(oldRoot).catch(() => undefined);
  return owner?.gitDir === gitDir ? source.file : here;
}

/** How the log names a plan's text. */
export function pinnedSource({ file, text }: PlanSource, format: string, root: string): RunState["started"]["source"] {
  return { file, format, blob: sha256(text), path: withinRoot(root, file) || undefined };
}
