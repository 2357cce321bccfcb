import { describeError } from "../../../src/base/errors.js";
import type { AttemptHistory } from "../../../src/projections/attempts.js";
import { formatPatch, readChanges } from "../../git/changes.js";
import type { RunRecord } from "./open.js";

/** Reads an attempt's diff from its commit. Only an attempt that got a verdict has its diff in a blob. */
export async function readPatchOfWork(
  { openCommits }: Pick<RunRecord, "openCommits">,
  { base, work }: Pick<AttemptHistory, "base" | "work">,
): Promise<string | undefined> {
  try {
    return work === undefined ? undefined : formatPatch(await readChanges(await openCommits(), base, work));
  } catch (error) {
    return `The commit ${work} cannot be read here: ${describeError(error)}`;
  }
}
