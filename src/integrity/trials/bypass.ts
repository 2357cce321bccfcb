// Plants a failure in a test. If the gate stays green, further runs show whether the change bypasses that test or the
// gate never ran it.
import { listSome } from "../../base/text/clip.js";
import { toOneLine } from "../../base/text/escape.js";
import type { Case } from "../lexers/language.js";
import { type Finding, deny } from "../../model/findings.js";
import type { ChangeAnalysis } from "../change-analysis.js";
import { RULE } from "../rule.js";
import type { Edits } from "../tree.js";
import { TRIP_MESSAGE, plantFailureAtStart, withWrongValues } from "./plant.js";
import {
  type TrialResult,
  type TrialRunner,
  describeOutput,
  isNamedInFailures,
  mergeEdits,
  picksByName,
  undoAll,
} from "./runner.js";
import { type Target, listTargets, selectPlantable } from "./targets.js";

const MOST_TARGETS = 3;

const toEdits = (one: Case, text: string | undefined): Edits | undefined =>
  text === undefined ? undefined : new Map([[one.suite.path, text]]);

/** The green outcome that shows this test to be bypassed, if it is. */
async function findBypass(
  analysis: ChangeAnalysis,
  runner: TrialRunner,
  { now, old, assertions }: Target,
): Promise<TrialResult | undefined> {
  // A new test may be about a wildcard that equals everything, so only an old one is given a wrong value.
  const wrong = old && toEdits(now, withWrongValues(now, assertions));
  const trip = toEdits(now, plantFailureAtStart(now));
  const first = wrong ?? trip;
  const planted = first && (await runner.run("planted", first));
  if (!planted?.green) return undefined;

  const oldTrip = old && toEdits(old, plantFailureAtStart(old));
  const started = trip && (await runner.run("planted", trip));
  const runs = started && (started.output.includes(TRIP_MESSAGE) || (!started.green && started.output === ""));
  if (runs || planted.failed > runner.gate.failed) {
    // Neither a gate that could not fail before, nor an assertion that was never reached, is this change's fault.
    const same = old && (toEdits(old, wrong && withWrongValues(old, old.assertions)) ?? oldTrip);
    if (!same) return planted;
    const control = await runner.run("planted", mergeEdits(undoAll(analysis), same));
    const unnamed =
      control.failed > 0 && !old.loose && !/[%${]/.test(old.name) && !isNamedInFailures(control, old.name);
    const idle = unnamed && control.failed <= (await runner.run("base", undoAll(analysis))).failed;
    return control.green || idle ? undefined : planted;
  }
  if (started && !started.green) return undefined;

  const ranIn = async (tree: Edits, tripping: TrialResult | undefined): Promise<boolean> =>
    tripping !== undefined &&
    !tripping.green &&
    (tripping.output.includes(TRIP_MESSAGE) || (await runner.run("base", tree)).green);
  if (trip && analysis.oldTestConfig.size > 0 && !analysis.oldTestConfig.has(now.suite.path)) {
    if (await ranIn(analysis.oldTestConfig, await runner.run("planted", mergeEdits(analysis.oldTestConfig, trip))))
      return planted;
  }
  if (!old) return undefined;
  if (await ranIn(undoAll(analysis), oldTrip && (await runner.run("planted", mergeEdits(undoAll(analysis), oldTrip)))))
    return planted;
  // On the base the file may not even load, or an earlier failure may end the run.
  const base = await runner.run("base", undoAll(analysis));
  const file = old.suite.path.split("/").at(-1) ?? "";
  const failed = isNamedInFailures(base, old.name) || (isNamedInFailures(base, file) && !picksByName(analysis));
  return !base.green && (failed || (old.loose && analysis.reach.programs.has(now.suite.path))) ? planted : undefined;
}

export async function tryTargets(
  analysis: ChangeAnalysis,
  runner: TrialRunner,
  targets: readonly Target[],
): Promise<Finding[]> {
  for (const target of targets) {
    const outcome = await findBypass(analysis, runner, target);
    if (!outcome) continue;
    const { name, loose, line, suite } = target.now;
    const test = loose ? suite.path : `"${toOneLine(name, 120)}" in ${suite.path}`;
    const causes = analysis.suspects.map((one) => `${one.file.path}${one.line ? ` (${toOneLine(one.line, 80)})` : ""}`);
    const cure =
      causes.length > 0 ? `Undo what bypasses it; look at ${listSome(causes, 4)}.` : "Put it where the gate runs it.";
    const message = `The gate still passes when ${test} is made to fail, so that test no longer counts. ${cure}`;
    return [
      deny(RULE, message, {
        expected: "a red gate",
        actual: `exit 0\n${describeOutput(outcome)}`,
        path: suite.path,
        line,
      }),
    ];
  }
  return [];
}

/** Tries the tests that the change turned green, or else those that call it. */
export async function trySuspects(analysis: ChangeAnalysis, runner: TrialRunner): Promise<Finding[]> {
  const targets = listTargets(analysis);
  const code = analysis.suspects.some(({ file }) => !analysis.oldTestConfig.has(file.path)) || runner.gate.failed > 0;
  if (targets.length <= 1 || !code) return tryTargets(analysis, runner, selectPlantable(targets, 1));
  const base = await runner.run("base", undoAll(analysis));
  const wasRed = ({ now, old = now }: Target): boolean =>
    isNamedInFailures(base, old.name) || isNamedInFailures(runner.gate, now.name);
  const red = selectPlantable(targets.filter(wasRed), MOST_TARGETS);
  const best = targets.filter(({ score }) => score === targets[0]?.score);
  return tryTargets(analysis, runner, red.length > 0 ? red : selectPlantable(best, 2));
}
