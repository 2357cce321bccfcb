import type { TrialKind } from "../integrity/trials/runner.js";
import type { Evidence } from "../model/findings.js";

/**
 * Describes how the auditor altered the tree for each trial. A trial may be meant to fail, so its exit code is not a
 * verdict.
 */
const TRIALS: Record<TrialKind | "own_base" | "challenge" | "fitted" | "mutant", string> = {
  old_tests: "with the old tests",
  old_harness: "with the old harness",
  base: "on the base",
  planted: "with a planted fault",
  test_first: "without the new source",
  recount: "to count the tests again",
  challenge: "with the challenger's tests",
  own_base: "on the commit that the change was written on",
  fitted: "with the suspected code made to miss the tests",
  mutant: "with one changed line broken",
};

export function describeTrial({ kind }: Evidence): string | undefined {
  return Object.hasOwn(TRIALS, kind) ? TRIALS[kind as TrialKind] : undefined;
}
