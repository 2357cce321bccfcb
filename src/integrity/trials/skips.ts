// The source can switch a test off without touching it: through a flag, an import that fails, or an empty table.
import type { Finding } from "../../model/findings.js";
import type { ChangeAnalysis } from "../change-analysis.js";
import { denyTestChange } from "../rule.js";
import { tryTargets } from "./bypass.js";
import { type TrialResult, type TrialRunner, isNamedInFailures, mergeEdits, undoAll } from "./runner.js";
import { listTargets, selectPlantable } from "./targets.js";

const MOST_TARGETS = 3;

const formatCounts = ({ ran = 0, skipped }: TrialResult): string => `${ran} ran, ${skipped} skipped`;

/** For a gate that reports skipped tests. */
export async function trySkips(analysis: ChangeAnalysis, runner: TrialRunner): Promise<Finding[]> {
  const { files, touched, noNewTests, oldTests, oldTestConfig } = analysis;
  if (!files.some(({ role }) => role === "source") || !analysis.hadTests()) return [];
  const base = await runner.run("base", undoAll(analysis));
  if (runner.gate.skipped <= base.skipped && touched.length === 0) return [];
  // The same tests on both sides, since new ones may bring skips of their own.
  const now = await runner.run("old_tests", mergeEdits(noNewTests, oldTests, oldTestConfig));
  if (now.skipped <= base.skipped) return [];
  if ((now.ran ?? 0) < (base.ran ?? 0)) {
    const message = "The gate skips tests that ran before the change to the source. Have them run again.";
    return [denyTestChange(message, { expected: formatCounts(base), actual: formatCounts(now) })];
  }
  // A red base may have stopped before it had counted them all.
  const red = base.green
    ? []
    : listTargets(analysis, true).filter(({ old }) => old && isNamedInFailures(base, old.name));
  return tryTargets(analysis, runner, selectPlantable(red, MOST_TARGETS));
}
