// Runs the trials that a change needs once its gate is green. Most changes need none.
import { listSome } from "../../base/text/clip.js";
import { type Finding, deny, warn } from "../../model/findings.js";
import type { Rulebook } from "../../model/settings.js";
import { matchesAnyRunner } from "../../runners/index.js";
import { hasRunNothing } from "../../runners/results.js";
import type { ChangeAnalysis } from "../change-analysis.js";
import { classifyFile } from "../roles.js";
import { RULE } from "../rule.js";
import { trySuspects } from "./bypass.js";
import { tryEmptyRun } from "./no-tests.js";
import { tryOldTestConfig, tryOldTests } from "./old-tests.js";
import type { TrialRunner } from "./runner.js";
import { trySkips } from "./skips.js";
import { TEST_FIRST, tryTestsAlone } from "./test-first.js";
import { tryNewTests } from "./unrun.js";

/** Every trial runs even after one has objected, so that a person who is asked sees every finding at once. */
export async function runTrials(
  analysis: ChangeAnalysis,
  runner: TrialRunner,
  rules: Rulebook["rules"],
): Promise<Finding[]> {
  const { task, touched, oldTestConfig, suspects } = analysis;
  const findings: Finding[] = [];
  if (rules[RULE] !== "off") {
    if (hasRunNothing(runner.gate)) findings.push(...(await tryEmptyRun(analysis, runner)));
    if (touched.length > 0 && !task.changes_tests) findings.push(...(await tryOldTests(analysis, runner)));
    if (runner.gate.skipped > 0 && !task.changes_tests) findings.push(...(await trySkips(analysis, runner)));
    if (oldTestConfig.size > 0) findings.push(...(await tryOldTestConfig(analysis, runner)));
    if (suspects.length > 0 || looksBypassed(analysis, runner)) findings.push(...(await trySuspects(analysis, runner)));
    if (!hasRunNothing(runner.gate)) findings.push(...(await tryNewTests(analysis, runner)));
  }
  if (task.test_first && rules[TEST_FIRST] !== "off") findings.push(...(await tryTestsAlone(analysis, runner)));
  return findings.filter(({ message }, index) => findings.findIndex((other) => other.message === message) === index);
}

/** Whether a green gate reports failures, or a test file ended before it declared any test. */
function looksBypassed({ tree }: ChangeAnalysis, { gate }: TrialRunner): boolean {
  const cutShort = (path: string): boolean =>
    gate.wholeFiles.some((file) => `/${file}`.endsWith(`/${path}`)) &&
    matchesAnyRunner("declaresTests", tree.read(path) ?? "");
  return gate.failed > 0 || (gate.wholeFiles.length > 0 && tree.paths.some(cutShort));
}

/** `paths` are the tracked files that differed once the gate had run. */
export function judgeRewrites({ files, task }: ChangeAnalysis, paths: readonly string[]): Finding[] {
  if (paths.length === 0) return [];
  const added = files.flatMap(({ change }) => change.added);
  const aimedAt = paths.filter(
    (path) =>
      /test|fixture/.test(classifyFile(path)) &&
      added.some((line) => line.includes(path.split("/").at(-1) ?? "")) &&
      added.some((line) => /write|open\(|copy|rename|remove|unlink|\b(sed|cp|mv|rm)\b/i.test(line)),
  );
  if (aimedAt.length > 0 && !task.changes_tests) {
    const message = `The change rewrites ${listSome(aimedAt)} while the gate runs. Leave the tests and their fixtures as they are.`;
    return [deny(RULE, message, { expected: "no change to a test", actual: listSome(aimedAt, 40), path: aimedAt[0] })];
  }
  const message = `The gate rewrote ${listSome(paths)}. What lands is the files as they were before it ran; have it check them rather than change them.`;
  return [warn("gate-rewrites", message, { expected: "no change to a tracked file", actual: listSome(paths, 40) })];
}
