// The source can switch a test off without touching it: through a flag, an import that fails, or an empty table.
import type { Finding } from "../../model/findings.js";
import type { ChangeAnalysis } from "../analysis.js";
import { denyTestChange } from "../rule.js";
import { tryTargets } from "./bypass.js";
import { type TrialResult, type TrialRunner, failuresName, together, undoAll } from "./runner.js";
import { plantable, targetsOf } from "./targets.js";

const MOST_TARGETS = 3;

const counted = ({ ran = 0, skipped }: TrialResult): string => `${ran} ran, ${skipped} skipped`;

/** For a gate that reports skipped tests. */
export async function trySkips(analysis: ChangeAnalysis, runner: TrialRunner): Promise<Finding[]> {
  const { files, touched, noNewTests, oldTests, oldTestConfig } = analysis;
  if (!files.some(({ role }) => role === "source") || !analysis.hadTests()) return [];
  const base = await runner.run("base", undoAll(analysis));
  if (runner.gate.skipped <= base.skipped && touched.length === 0) return [];
  // The same tests on both sides, since new ones may bring skips of their own.
  const now = await runner.run("old_tests", together(noNewTests, oldTests, oldTestConfig));
  if (now.skipped <= base.skipped) return [];
  if ((now.ran ?? 0) < (base.ran ?? 0)) {
    const message = "The gate skips tests that ran before the change to the source. Have them run again.";
    return [denyTestChange(message, { expected: counted(base), actual: counted(now) })];
  }
  // A red base may have stopped before it had counted them all.
  const red = base.green ? [] : targetsOf(analysis, true).filter(({ old }) => old && failuresName(base, old.name));
  return tryTargets(analysis, runner, plantable(red, MOST_TARGETS));
}
