// Finds assertions that a change keeps, but in a place where they can no longer fail the gate.
import type { Assertion, TestCase } from "../../languages/test-file.js";
import type { ChangeAnalysis } from "../analysis.js";
import { findOutcome, findResults } from "./results.js";
import type { TrialResult } from "./runner.js";

/** Maps each such assertion to the words for its new place. */
export function findIdleAssertions(analysis: ChangeAnalysis, gate: TrialResult): Map<Assertion, string> {
  const idle = new Map<Assertion, string>();
  const mark = ({ assertions }: TestCase, place: string): void => assertions.forEach((one) => idle.set(one, place));
  for (const test of analysis.fresh.filter(({ kind }) => kind === "test")) {
    const outcome = findOutcome(gate, test);
    if (outcome === "skipped") mark(test, `"${test.name}", which is skipped`);
    // The gate has passed, so a test that fails in it is a known failure.
    if (outcome === "failed") mark(test, `"${test.name}", which is a known failure`);
  }
  for (const helper of listUncalledSuccessors(analysis)) {
    // The runner may take a function for a test although the reader does not.
    if (findResults(gate, { ...helper, kind: "test" }).length === 0)
      mark(helper, `${helper.name}, which is no test and which nothing calls`);
  }
  return idle;
}

/** Lists the functions that take the place of a test, as when it loses its prefix or annotation, and have no caller. */
function listUncalledSuccessors({ changes, after }: ChangeAnalysis): TestCase[] {
  const helpers = changes.flatMap(({ old, now }) => (old.kind === "test" && now?.kind === "helper" ? now : []));
  if (helpers.length === 0) return [];
  const uses = new Map<string, number>();
  for (const word of [...after.values()].flatMap(({ text }) => text.match(/\w+/g) ?? []))
    uses.set(word, (uses.get(word) ?? 0) + 1);
  return helpers.filter(({ name }) => uses.get(name) === 1);
}
