// A trial is one more run of the gate, on a tree that differs from the one that would land.
import { LIMITS } from "../../base/limits.js";
import { shortenOutput } from "../../base/text/excerpt.js";
import { matchesAnyRunner } from "../../runners/index.js";
import type { TestResults } from "../../runners/results.js";
import type { ChangeAnalysis } from "../change-analysis.js";
import { AS_BEFORE, type Edits } from "../tree.js";

export interface TrialResult extends TestResults {
  green: boolean;
  output: string;
}

/** The `kind` of a trial's evidence. */
export type TrialKind = "old_tests" | "old_harness" | "base" | "planted" | "test_first" | "recount";

export interface TrialRunner {
  /** The gate's own run, which was green. */
  gate: TrialResult;
  /** Runs the gate in a clean checkout. A tree is tried once, unless `again` is set. */
  run(kind: TrialKind, edits: Edits, again?: boolean): Promise<TrialResult>;
  /** Whether the hidden gate passes there, or there is none. */
  hiddenPasses(edits: Edits): Promise<boolean>;
}

export function mergeEdits(...all: Edits[]): Edits {
  return new Map(all.flatMap((edits) => [...edits]));
}

export function undoAll({ files }: ChangeAnalysis): Edits {
  return new Map(files.map(({ path }) => [path, AS_BEFORE]));
}

export function describeOutput({ output }: TrialResult): string {
  return shortenOutput(output, LIMITS.excerptChars).trimEnd() || "no output";
}

/** Whether the gate picks tests by their names, so that some in the files that it loads do not run. */
export function picksByName({ reach }: ChangeAnalysis): boolean {
  return reach.commands.some((command) => matchesAnyRunner("nameFilter", command));
}

/** Whether a line that reports a failure holds this name as a whole word. */
export function isNamedInFailures({ failures }: TestResults, name: string): boolean {
  return name !== "" && new RegExp(`(?<!\\w)${name.replace(/[^\w\s]/g, "\\$&")}(?!\\w)`).test(failures);
}
