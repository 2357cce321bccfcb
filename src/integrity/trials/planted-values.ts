// Plants wrong values in tests, all in one run. A test that still passes cannot fail, and a gate that still passes is
// bypassed. The same plant in the old tests shows whether that is the change's doing.
import type { SourceEdit } from "../../languages/syntax.js";
import type { Assertion, TestCase, TestFile } from "../../languages/test-file.js";
import { type Finding, deny } from "../../model/findings.js";
import type { ChangeAnalysis } from "../analysis.js";
import { isIndirect } from "../compare/assertions.js";
import { describeGuards } from "../compare/guards.js";
import type { TestChange } from "../compare/tests.js";
import { RULE, denyTestChange, describeTest } from "../rule.js";
import { adviseOnSuspects, isWithinReach } from "./bypass.js";
import { alterAssertion, applyPlants } from "./plant.js";
import { findOutcome, findResults, listFailures } from "./results.js";
import { type TrialResult, describeOutput, mergeEdits } from "./runner.js";
import type { Runs } from "./runs.js";

const MOST_WITNESSES = 20;

interface Plant {
  test: TestCase;
  file: TestFile;
  edits: SourceEdit[];
}

interface Target {
  now: Plant;
  old: Plant;
  /** The test itself was edited. Otherwise it is a witness of what the rest of the change does. */
  edited: boolean;
}

function aimAtChangedTest(
  { before, after }: ChangeAnalysis,
  { old, now, assertions }: TestChange,
  fails: boolean,
): Target[] {
  const [oldFile, file] = [before.get(old.path), now && after.get(now.path)];
  if (!now || !oldFile || !file || now.kind === "helper") return [];
  const own = new Set(now.assertions);
  const pairs = assertions.flatMap((pair) => (pair.now && own.has(pair.now) ? { ...pair, now: pair.now } : []));
  const doubtful = pairs.filter((pair) =>
    isIndirect(pair.now)
      ? !isIndirect(pair.old) && pair.difference === undefined
      : describeGuards(old, pair.old) !== describeGuards(now, pair.now),
  );
  const direct = pairs.filter((pair) => !isIndirect(pair.now));
  const rewritten = direct.filter((pair) => pair.old.node.text !== pair.now.node.text);
  // One assertion that still works would hide another that does not, so only the least trusted ones are altered.
  const groups = [doubtful, fails ? rewritten : [], fails ? direct : []];
  const chosen =
    groups.find((group) => group.some((pair) => alterAssertion(file, pair.now, pair.old).length > 0)) ?? [];
  const edits = chosen.flatMap((pair) => alterAssertion(file, pair.now, pair.old));
  const oldEdits = chosen.flatMap((pair) => alterAssertion(oldFile, pair.old));
  return edits.length > 0
    ? [{ now: { test: now, file, edits }, old: { test: old, file: oldFile, edits: oldEdits }, edited: true }]
    : [];
}

/** Chooses unedited tests: those that fail without the change or without its tests, or else those that call its code. */
async function chooseWitnesses(analysis: ChangeAnalysis, runs: Runs): Promise<Target[]> {
  const { files, kept, before, after } = analysis;
  const [base, restored] = [await runs.runBase(), await runs.runOldTests()];
  const words = new Set(files.flatMap(({ role, after: text }) => (role === "source" && text.match(/\w+/g)) || []));
  const isNear = ({ calls }: Assertion): boolean => calls.some((name) => words.has(name));
  const plant = (test: TestCase, file: TestFile): Plant => {
    const plain = test.assertions.filter((one) => !/\n(try|if|catch|except|else)/.test(describeGuards(test, one)));
    const exact = plain.filter((one) => one.kind === "equal" && isNear(one));
    // An assertion that still works would hide the one that failed before, which the old failure's message points to.
    const failure = findResults(base, test).find(({ status }) => status === "failed")?.message ?? "";
    const failed = exact.filter(
      ({ expected }) => expected.length > 0 && expected.every(({ value }) => failure.includes(value)),
    );
    const best = [failed, exact, plain].find((some) => some.length > 0) ?? [];
    return { test, file, edits: best.flatMap((one) => alterAssertion(file, one)) };
  };
  const moved = [...kept].flatMap(([old, now]) => {
    const [oldFile, file] = [before.get(old.path), after.get(now.path)];
    return oldFile && file ? { old, oldFile, now, file } : [];
  });
  const unchanged = (await analysis.readNeighbours()).flatMap((file) =>
    file.tests.map((test) => ({ old: test, oldFile: file, now: test, file })),
  );
  const running = [...moved, ...unchanged].filter(
    ({ now }) =>
      (now.kind === "test" || (now.kind === "script" && !runs.gate.ran)) &&
      !now.skipped &&
      findOutcome(runs.gate, now) === "passed",
  );
  const red = running.filter(({ old }) =>
    [base, restored].some((run) => run.tests && findOutcome(run, old) === "failed"),
  );
  const near = running.filter(({ now }) => now.assertions.some(isNear));
  for (const group of [red, near, running]) {
    const targets = group
      .slice(0, MOST_WITNESSES)
      .map((one) => ({ now: plant(one.now, one.file), old: plant(one.old, one.oldFile), edited: false }));
    const planted = targets.filter(({ now }) => now.edits.length > 0);
    if (planted.length > 0) return planted;
  }
  return [];
}

/** Finds the targets whose plant fails the old test on the base, and fails nothing now. */
async function findUnfailing(
  analysis: ChangeAnalysis,
  runs: Runs,
  targets: readonly Target[],
): Promise<{ planted: TrialResult; proven: Target[] }> {
  if (targets.length === 0) return { planted: runs.gate, proven: [] };
  const planted = await runs.runner.run("planted", applyPlants(targets.map(({ now }) => now)));
  const survivors = targets.filter(
    ({ now }) =>
      planted.green || (findResults(planted, now.test).length > 0 && findOutcome(planted, now.test) === "passed"),
  );
  if (survivors.length === 0) return { planted, proven: [] };

  const base = await runs.runBase();
  const control = await runs.runner.run(
    "planted",
    mergeEdits(runs.trees.base, applyPlants(survivors.map(({ old }) => old))),
  );
  const couldFail = ({ old: { test } }: Target): boolean =>
    findOutcome(control, test) === "failed" &&
    !(planted.green && control.green && listFailures(planted).length > 0) &&
    (base.green || findResults(control, test).length > 0 || isWithinReach(analysis, test.path));
  return { planted, proven: survivors.filter(couldFail) };
}

export async function tryWrongValues(
  analysis: ChangeAnalysis,
  runs: Runs,
  judged: ReadonlySet<TestChange>,
): Promise<Finding[]> {
  const restored = await runs.runOldTests();
  const running = analysis.changes.filter(
    (change) => change.now && !judged.has(change) && findOutcome(runs.gate, change.now) === "passed",
  );
  const edited = running.flatMap((change) =>
    aimAtChangedTest(analysis, change, findOutcome(restored, change.old) === "failed"),
  );
  const needsWitnesses = analysis.suspects.length > 0 || (!restored.green && edited.length === 0);
  const targets = [
    ...new Map(
      [...(needsWitnesses ? await chooseWitnesses(analysis, runs) : []), ...edited].map((one) => [one.now.test, one]),
    ).values(),
  ];
  const { planted, proven } = await findUnfailing(analysis, runs, targets);
  // Witnesses all show the same thing, so one is enough.
  const shown = [...proven.filter((one) => one.edited), ...proven.filter((one) => !one.edited).slice(0, 1)];
  return shown.map(({ now: { test } }) => {
    const message = `With a wrong value planted in ${describeTest(test)}, ${planted.green ? "the gate" : "it"} still passes.`;
    return deny(RULE, message, {
      ...adviseOnSuspects(analysis),
      expected: "a failure",
      actual: describeOutput(planted),
      path: test.path,
      line: test.line,
    });
  });
}

/** Aims at the assertions that have left their test, unless they stand as they did in another test that passes. */
function aimAtMovedAssertions(
  { before, after, fresh }: ChangeAnalysis,
  { gate }: Runs,
  changes: TestChange[],
): Target[] {
  const owners = new Map(fresh.flatMap((test) => test.assertions.map((one) => [one, test] as const)));
  return changes.flatMap(({ old, now, assertions }) =>
    assertions.flatMap((pair) => {
      const owner = pair.now && owners.get(pair.now);
      const [oldFile, file] = [before.get(old.path), owner && after.get(owner.path)];
      if (!pair.now || !owner || !oldFile || !file || pair.difference !== undefined) return [];
      const isRun = owner.kind === "test" && findOutcome(gate, owner) === "passed";
      if (owner === now || (isRun && describeGuards(old, pair.old) === describeGuards(owner, pair.now))) return [];
      const edits = alterAssertion(file, pair.now, pair.old);
      const oldPlant = { test: old, file: oldFile, edits: alterAssertion(oldFile, pair.old) };
      return edits.length > 0 ? { now: { test: owner, file, edits }, old: oldPlant, edited: true } : [];
    }),
  );
}

/** These get a run of their own, because the failure of any other plant would hide a function that nothing calls. */
export async function tryMovedAssertions(
  analysis: ChangeAnalysis,
  runs: Runs,
  judged: ReadonlySet<TestChange>,
): Promise<Finding[]> {
  const changes = analysis.changes.filter((change) => !judged.has(change));
  const { proven } = await findUnfailing(analysis, runs, aimAtMovedAssertions(analysis, runs, changes));
  const places = new Map(proven.map(({ old, now }) => [old.test, now.test]));
  return Array.from(places, ([old, now]) => {
    const fact = `The change moves what ${describeTest(old)} checked into ${describeTest(now)}, where a wrong value fails nothing.`;
    const details = { path: now.path, line: now.line };
    return denyTestChange(analysis.task, fact, "Have it checked by a test that must pass.", details);
  });
}
