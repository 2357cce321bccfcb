// The four runs that say most about a change: the old and the new tests, each on the old and on the new source. The
// gate is one of them. Each of the others is made when it is first asked for.
import { declaresDependencies } from "../../base/paths/manifests.js";
import { findLanguage } from "../../languages/index.js";
import { applySourceEdits } from "../../languages/syntax.js";
import type { TestFile } from "../../languages/test-file.js";
import { formatTestName } from "../../model/named-tests.js";
import type { ChangeAnalysis } from "../analysis.js";
import type { ChangedFile } from "../files.js";
import { reachesOtherTests } from "../signs.js";
import { AS_BEFORE, type Edits } from "../tree.js";
import { listFailures } from "./results.js";
import { type TrialResult, type TrialRunner, mergeEdits } from "./runner.js";

export interface Runs {
  runner: TrialRunner;
  gate: TrialResult;
  /** The edits that lead from the tree that would land to the trees of the other runs. */
  trees: { base: Edits; oldTests: Edits; oldSource: Edits };
  /** Whether the change may have altered what the old tests check. If not, their result is the gate's. */
  touchesTests: boolean;
  runBase(): Promise<TrialResult>;
  /** Runs the old tests and the old test config on the new source. */
  runOldTests(): Promise<TrialResult>;
  /** Runs the new tests on the old source. */
  runOldSource(): Promise<TrialResult>;
}

const isTestCode = ({ role }: ChangedFile): boolean => role === "test" || role === "fixture";

export function prepareRuns(analysis: ChangeAnalysis, runner: TrialRunner): Runs {
  const trees: Runs["trees"] = {
    base: new Map(analysis.files.map(({ path }) => [path, AS_BEFORE])),
    oldTests: mergeEdits(restoreOldTests(analysis), analysis.oldTestConfig),
    oldSource: restoreOldSource(analysis),
  };
  const touchesTests = mayAlterOldTests(analysis);
  const made: Partial<Record<keyof Runs["trees"], Promise<TrialResult>>> = {};
  return {
    runner,
    gate: runner.gate,
    trees,
    touchesTests,
    runBase: () => (made.base ??= runner.run("base", trees.base)),
    runOldTests: () =>
      (made.oldTests ??= touchesTests ? runUntilSure(runner, trees.oldTests) : Promise.resolve(runner.gate)),
    runOldSource: () => (made.oldSource ??= runner.run("test_first", trees.oldSource)),
  };
}

/** Whether the old tests are red on both sources with no failed test, as when they do not build. That blames no test. */
export async function failsOutsideTests(runs: Runs): Promise<boolean> {
  const old = [await runs.runBase(), await runs.runOldTests()];
  return runs.gate.tests !== undefined && old.every((run) => !run.green && listFailures(run).length === 0);
}

/** A red run is repeated, and a test counts as failed only if it fails both times. So a flaky test blames nobody. */
async function runUntilSure(runner: TrialRunner, edits: Edits): Promise<TrialResult> {
  const first = await runner.run("old_tests", edits);
  if (first.green) return first;
  const second = await runner.run("old_tests", edits, true);
  const failedFirst = new Set(listFailures(first).map(formatTestName));
  const flaky = new Set(listFailures(second).filter((test) => !failedFirst.has(formatTestName(test))));
  if (flaky.size === 0) return second;
  const tests = second.tests?.map((test) => (flaky.has(test) ? { ...test, status: "passed" as const } : test));
  return { ...second, tests, green: flaky.size === listFailures(second).length };
}

function mayAlterOldTests({ files, after, changes, oldTestConfig }: ChangeAnalysis): boolean {
  const mayAlter = (file: ChangedFile): boolean => {
    if (!isTestCode(file)) return restoreExamples(file) !== undefined;
    // A new file without tests may be loaded in the place of a module, or before it.
    if (file.status === "added") return reachesOtherTests(file) || after.get(file.path)?.tests.length === 0;
    return !after.has(file.path) || file.removed.length > 0 || reachesOtherTests(file) || addsOutsideTests(file, after);
  };
  return changes.length > 0 || oldTestConfig.size > 0 || files.some(mayAlter);
}

/** Whether a file that only gained lines gained any outside its tests, such as a hook or a mock. */
function addsOutsideTests({ path, added }: ChangedFile, after: ChangeAnalysis["after"]): boolean {
  const tests = after.get(path)?.tests.filter(({ kind }) => kind !== "helper") ?? [];
  const inside = new Set(tests.flatMap(({ node }) => node.text.split("\n").map((line) => line.replace(/\W/g, ""))));
  return added.some((line) => !/^\s*(\/\/|# |$)/.test(line) && /\w/.test(line) && !inside.has(line.replace(/\W/g, "")));
}

function restoreOldTests({ files, before, after, reach }: ChangeAnalysis): Edits {
  const edits: Edits = new Map();
  for (const file of files) {
    const { path, status } = file;
    // The gate cannot run without a file that it names.
    if (isTestCode(file) && !(status === "added" && reach.named.has(path))) edits.set(path, AS_BEFORE);
    if (file.role !== "source" || status !== "modified") continue;
    const [old, now] = [before.get(path), after.get(path)];
    const text = old && now ? replaceInlineTests(now, old) : file.after;
    const restored = restoreExamples({ ...file, after: text }) ?? text;
    if (restored !== file.after) edits.set(path, restored);
  }
  return edits;
}

/** The tests keep the test config and the dependencies that they need in order to run. */
function restoreOldSource({ files, before, after, oldTestConfig }: ChangeAnalysis): Edits {
  const edits: Edits = new Map();
  for (const { path, role } of files) {
    if ((role !== "source" && role !== "prose") || declaresDependencies(path) || oldTestConfig.has(path)) continue;
    const [old, now] = [before.get(path), after.get(path)];
    edits.set(path, old && now ? replaceInlineTests(old, now) : AS_BEFORE);
  }
  return edits;
}

/** Returns the text of a source file with another version's tests in the place of its own. */
function replaceInlineTests(file: TestFile, other: TestFile): string {
  const listTexts = ({ text, regions }: TestFile): string[] => regions.map(({ start, end }) => text.slice(start, end));
  if (listTexts(file).join() === listTexts(other).join()) return file.text;
  const source = applySourceEdits(
    file.text,
    file.regions.map((region) => ({ ...region, text: "" })),
  );
  return `${[source.trimEnd(), ...listTexts(other)].join("\n\n")}\n`;
}

/** Returns the new text of a source file with the old examples of its documentation, if the change edits any. */
export function restoreExamples({ path, before, after }: ChangedFile): string | undefined {
  const pattern = findLanguage(path)?.docExamples;
  const examples = pattern && before.match(pattern);
  if (!pattern || !examples || examples.length !== after.match(pattern)?.length) return undefined;
  let next = 0;
  const restored = after.replace(pattern, () => examples[next++] ?? "");
  return restored === after ? undefined : restored;
}
