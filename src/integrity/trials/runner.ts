// A trial is one more run of the gate, on a tree that differs from the one that would land.
import { LIMITS } from "../../base/limits.js";
import { shortenOutput } from "../../base/text/excerpt.js";
import type { TestResults } from "../../runners/results.js";
import type { Edits } from "../tree.js";

export interface TrialResult extends TestResults {
  /** It passed. With known failures, that is possible although it did not exit 0. */
  green: boolean;
  exitedZero: boolean;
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

export function describeOutput({ output }: TrialResult): string {
  return shortenOutput(output, LIMITS.excerptChars).trimEnd() || "no output";
}
