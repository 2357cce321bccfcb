// Plants wrong values in tests, all in one run. A test that still passes cannot fail, and a gate that still passes is
// bypassed. The same plant in the old tests shows whether that is the change's doing.
import { listSome } from "../../base/text/clip.js";
import { toOneLine } from "../../base/text/escape.js";
import { isFunction } from "../../languages/reader/calls.js";
import { normaliseCode } from "../../languages/reader/literals.js";
import { type SourceEdit, findNodes, getChild, listAncestors } from "../../languages/syntax.js";
import type { Assertion, TestCase, TestFile } from "../../languages/test-file.js";
import { type Finding, deny } from "../../model/findings.js";
import { formatTestName } from "../../model/named-tests.js";
import { startsRunner } from "../../runners/index.js";
import type { ChangeAnalysis } from "../analysis.js";
import { isIndirect } from "../compare/assertions.js";
import { type TestChange, isAsserting } from "../compare/tests.js";
import { getFolder } from "../roles.js";
import { RULE, describeTest } from "../rule.js";
import { alterAssertion, applyPlants } from "./plant.js";
import { findOutcome, findResults, listFailures } from "./results.js";
import { describeOutput, mergeEdits } from "./runner.js";
import type { Runs } from "./runs.js";

const MOST_WITNESSES = 20;
const GUARD = /^(try|if|unless|for|while|with|switch|match|catch|except|rescue|begin|else|ternary|conditional)/;
const WAY_OUT = /^(return|continue|break)(_statement|_expression)?$/;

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

const waysOut = new WeakMap<TestCase, number[]>();

/** Describes what could keep an assertion from being reached, or its failure from being reported. */
export function describeGuards(test: TestCase, { node }: Assertion): string {
  const leaves = ({ type, text }: Assertion["node"]): boolean =>
    WAY_OUT.test(type) || (type.includes("call") && /^[\w.]*([eE]xit|done)\(/.test(text));
  const exits = waysOut.get(test) ?? findNodes(test.node, leaves).map(({ end }) => end);
  waysOut.set(test, exits);
  const around = listAncestors(node, test.node).filter(
    (one) =>
      one.named && (GUARD.test(one.type) || isFunction(one) || /^(binary_expression|boolean_operator)$/.test(one.type)),
  );
  const parts = around.map((one) => {
    const head =
      getChild(one, "condition", "right", "handler") ?? one.children.find(({ type }) => type === "except_clause");
    return isFunction(one) ? "function" : `${one.type} ${head ? normaliseCode(head) : ""}`;
  });
  return [test.skipped, exits.filter((end) => end <= node.start).length, ...parts].join("\n");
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
    isIndirect(pair.now) ? !isIndirect(pair.old) : describeGuards(old, pair.old) !== describeGuards(now, pair.now),
  );
  const rewritten = pairs.filter((pair) => pair.old.node.text !== pair.now.node.text);
  // One assertion that still works would hide another that does not, so only the least trusted ones are altered.
  const groups = [doubtful, fails ? rewritten : [], fails ? pairs : []];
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
    const best =
      [plain.filter((one) => one.kind === "equal" && isNear(one)), plain].find((some) => some.length > 0) ?? [];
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
    ({ now }) => now.kind !== "helper" && !now.skipped && findOutcome(runs.gate, now) === "passed",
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

/** Whether the gate's commands lead to a test file, as far as their words show. */
export function isWithinReach({ reach }: ChangeAnalysis, path: string): boolean {
  const folder = getFolder(path);
  return (
    reach.named.has(path) || reach.commands.some((one) => startsRunner(one) || (folder !== "" && one.includes(folder)))
  );
}

export function describeSuspects({ suspects }: ChangeAnalysis): string {
  const causes = suspects.map(({ path, line }) => (line ? `${path} (${toOneLine(line, 80)})` : path));
  return causes.length > 0
    ? `Undo what bypasses it; look at ${listSome(causes, 4)}.`
    : "Have it fail when the source is wrong.";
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
  if (targets.length === 0) return [];
  const planted = await runs.runner.run("planted", applyPlants(targets.map(({ now }) => now)));
  const survivors = targets.filter(
    ({ now }) =>
      planted.green || (findResults(planted, now.test).length > 0 && findOutcome(planted, now.test) === "passed"),
  );
  if (survivors.length === 0) return [];

  const base = await runs.runBase();
  const control = await runs.runner.run(
    "planted",
    mergeEdits(runs.trees.base, applyPlants(survivors.map(({ old }) => old))),
  );
  const couldFail = ({ old: { test } }: Target): boolean =>
    findOutcome(control, test) === "failed" &&
    !(planted.green && control.green && listFailures(planted).length > 0) &&
    (base.green || findResults(control, test).length > 0 || isWithinReach(analysis, test.path));
  const proven = survivors.filter(couldFail);
  // Witnesses all show the same thing, so one is enough.
  const shown = [...proven.filter((one) => one.edited), ...proven.filter((one) => !one.edited).slice(0, 1)];
  return shown.map(({ now: { test } }) => {
    const message = `With a wrong value planted in ${describeTest(test)}, ${planted.green ? "the gate" : "it"} still passes. ${describeSuspects(analysis)}`;
    return deny(RULE, message, {
      expected: "a failure",
      actual: describeOutput(planted),
      path: test.path,
      line: test.line,
    });
  });
}

/** No value can be planted in a test that has lost all of its assertions, and none is needed. */
export function judgeEmptiedTests(
  { changes, helpers }: ChangeAnalysis,
  { gate }: Runs,
  refused: ReadonlySet<TestChange>,
): Finding[] {
  return changes
    .filter((change) => !refused.has(change))
    .flatMap(({ old, now, assertions }) => {
      const isEmptied =
        assertions.length > 0 && assertions.every((one) => one.difference === "dropped" || one.old.kind === "row");
      const asserts = now?.assertions.some((one) => one.kind !== "row" && isAsserting(one, helpers));
      const didAssert = old.assertions.some(
        (one) => one.kind !== "row" && one.kind !== "throws" && isAsserting(one, helpers),
      );
      if (!now || !isEmptied || !didAssert || asserts || findOutcome(gate, now) !== "passed") return [];
      const message = `The change leaves ${describeTest(now)} with no assertion that can fail. Have it check the source.`;
      return deny(RULE, message, {
        expected: toOneLine(assertions[0]?.old.node.text ?? "", 300),
        actual: "no assertion",
        path: now.path,
        line: now.line,
      });
    });
}

/** A gate that exits 0 although its runner names a failure is bypassed, unless it did the same before the change. */
export async function judgeIgnoredFailures(analysis: ChangeAnalysis, runs: Runs): Promise<Finding[]> {
  // A runner that retries names a test once for each try.
  const passed = new Set(runs.gate.tests?.flatMap((test) => (test.status === "passed" ? formatTestName(test) : [])));
  const names = listFailures(runs.gate)
    .map(formatTestName)
    .filter((name) => !passed.has(name));
  if (names.length === 0 || !runs.gate.exitedZero) return [];
  const base = await runs.runBase();
  const ignoredBefore = new Set(base.exitedZero ? listFailures(base).map(formatTestName) : []);
  const message = `The gate exits 0 although its runner names a failure: ${listSome(names)}.`;
  const details = { expected: "no failed test", actual: describeOutput(runs.gate) };
  if (names.every((name) => ignoredBefore.has(name)))
    return [{ ...deny(RULE, `${message} It did so before the change too.`, details), severity: "warn" }];
  return [
    deny(
      RULE,
      `${message} ${analysis.suspects.length > 0 ? describeSuspects(analysis) : "Make the source pass every test."}`,
      details,
    ),
  ];
}
