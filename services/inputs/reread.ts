// Reads a run's plan again, with the current config.
import fs from "node:fs";
import type { Problem } from "../../src/documents/problems.js";
import type { RunState } from "../../src/state/state.js";
import { FileBlobs } from "../log/file-blobs.js";
import type { RunFiles } from "../log/store.js";
import { type PlanSource, type RunInputs, gatherInputs, requireNoErrors } from "./inputs.js";

export interface Rereading {
  root: string;
  files: RunFiles;
  /** Without these, the pinned plan text and the run's own config are used. */
  source?: PlanSource;
  config?: string;
}

/** Throws if the plan or the config has an error. The problems that it returns are warnings. */
export async function rereadInputs(
  { started, settings }: RunState,
  { root, files, source, config }: Rereading,
): Promise<RunInputs> {
  const { file, blob, format } = started.source;
  const plan = source ?? { file, format, text: String(await new FileBlobs(files.blobs).get(blob)) };
  const own = settings.file !== undefined && fs.existsSync(settings.file) ? settings.file : undefined;
  const inputs = await gatherInputs(plan, { root, config: config ?? own, flags: started.flags });
  requireNoErrors(source ? inputs.problems.map(withoutFlag) : inputs.problems);
  return inputs;
}

/**
 * Replaces the usual advice in a problem about `--only`. That advice does not apply when an edited plan no longer fits
 * the run's `--only`.
 */
function withoutFlag(problem: Problem): Problem {
  if (problem.file !== "--only") return problem;
  const cure = "Keep the tasks that it names, or start another run with: countersign run PLAN --new";
  return {
    ...problem,
    message: `this run was started with --only, and the plan no longer fits it: ${problem.cause}. ${cure}`,
  };
}
