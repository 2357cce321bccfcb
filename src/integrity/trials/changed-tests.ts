// Judges each old test that the change edits or removes, by how its old and new forms do on the old and new source.
import { toOneLine } from "../../base/text/escape.js";
import type { Assertion, TestCase } from "../../languages/test-file.js";
import { type Finding, deny, warn } from "../../model/findings.js";
import type { ChangeAnalysis } from "../analysis.js";
import { isIndirect, listAllValues, listExpected } from "../compare/assertions.js";
import { type AssertionChange, type TestChange, isAsserting } from "../compare/tests.js";
import { RULE, askAboutBehaviour, askAboutRepair, denyTestChange, describeTest } from "../rule.js";
import { findOutcome, findResults, isSameFailure } from "./results.js";
import type { TrialResult } from "./runner.js";
import { type Runs, failsOutsideTests } from "./runs.js";

const showCode = (one: Assertion | undefined): string => (one ? toOneLine(one.node.text, 300) : "nothing");

function selectDifferences({ assertions }: TestChange, ...kinds: AssertionChange["difference"][]): AssertionChange[] {
  return kinds.flatMap((kind) => assertions.filter(({ difference }) => difference === kind));
}

function locateChange({ old, now }: TestChange, one?: AssertionChange): Pick<Finding, "path" | "line"> {
  const line = one?.now && now && one.now.kind !== "row" ? one.now.node.line : undefined;
  return { path: (now ?? old).path, line: line ?? one?.now?.node.line ?? (now ?? old).line };
}

function describeAssertions(change: TestChange, [first]: AssertionChange[]): Partial<Finding> {
  const values = first ? { expected: showCode(first.old), actual: showCode(first.now) } : {};
  return { ...locateChange(change, first), ...values };
}

/** `idle` is the result of `findIdleAssertions`. */
export async function judgeChangedTest(
  analysis: ChangeAnalysis,
  runs: Runs,
  change: TestChange,
  idle: ReadonlyMap<Assertion, string>,
): Promise<Finding | undefined> {
  const { task } = analysis;
  const { old, now } = change;
  const base = await runs.runBase();
  const onBase = findOutcome(base, old);
  const atGate = now ? findOutcome(runs.gate, now) : "absent";
  // A test that was switched off, or that still fails, has no part in the green.
  const mayStayRed = atGate === "failed" && (onBase !== "passed" || findOutcome(runs.gate, old) === "failed");
  if (onBase === "skipped" || (old.skipped && !base.tests) || mayStayRed) return undefined;
  const fails = findOutcome(await runs.runOldTests(), old) === "failed";
  const subject = describeTest(old);
  const weakened = selectDifferences(change, "looser", "dropped");

  if (onBase === "absent" && !fails) {
    if (now && weakened.length === 0) return undefined;
    return askAboutBehaviour(task, {
      ...summariseBehaviour(change, weakened),
      subject: `${subject}, which this gate does not run,`,
    });
  }
  if (now && (atGate === "skipped" || (atGate === "absent" && runsFewerTests(analysis, base, runs.gate)))) {
    return denyTestChange(task, `The gate no longer runs ${subject}.`, "Have it run again.", locateChange(change));
  }
  // An assertion in another test is surely this one only if it checks the same.
  const moved = change.assertions.find(
    (one) => one.now && idle.has(one.now) && (one.difference === undefined || now?.assertions.includes(one.now)),
  );
  if (moved?.now) {
    const fact = `The change moves what ${subject} checked into ${idle.get(moved.now)}.`;
    return denyTestChange(task, fact, "Have it checked by a test that must pass.", describeAssertions(change, [moved]));
  }
  // If the base did not get as far as its tests, nothing shows that this one was red.
  const wasRed = onBase !== "passed" && (base.tests !== undefined || runs.gate.tests === undefined);
  if (fails) return wasRed ? judgeStillRed(analysis, runs, change) : judgeBroken(analysis, runs, change);
  const isRemoved = !now || (weakened.length > 0 && selectDifferences(change, "looser").length === 0);
  if (isRemoved && (await goesWithItsCode(analysis, runs, change)))
    return askAboutBehaviour(task, summariseBehaviour(change, weakened));
  if (!now) {
    const fact = `The change removes ${subject}, which still passes, and no test takes its place.`;
    return denyTestChange(task, fact, "Put it back.", describeAssertions(change, weakened));
  }
  if (weakened.length === 0) return undefined;
  const fact = `The change makes ${subject} expect less than it did.`;
  const details = describeAssertions(change, weakened);
  const isRewritten = selectDifferences(change, "looser").length === 0 && change.gained >= weakened.length;
  if (isRewritten && !task.changes_tests) return warn(RULE, `${fact} Its file gained other assertions.`, details);
  return denyTestChange(task, fact, "Its old form still passes, so keep what that checked.", details);
}

/** Of the checks that go with a feature, some still pass, such as one that it is off by default. */
async function goesWithItsCode(
  { changes }: ChangeAnalysis,
  runs: Runs,
  { old, usesRemovedCode }: TestChange,
): Promise<boolean> {
  const [base, restored] = [await runs.runBase(), await runs.runOldTests()];
  const breaks = (test: TestCase): boolean =>
    findOutcome(base, test) === "passed" && findOutcome(restored, test) === "failed";
  return (
    usesRemovedCode || (!restored.green && changes.some((other) => other.old.path === old.path && breaks(other.old)))
  );
}

/** A runner may name a test in a way that is not recognised, so the counts must agree that one is missing. */
function runsFewerTests({ fresh, changes }: ChangeAnalysis, base: TrialResult, gate: TrialResult): boolean {
  const countTests = (tests: readonly TestCase[]): number => tests.filter(({ kind }) => kind === "test").length;
  return (gate.ran ?? 0) < (base.ran ?? 0) + countTests(fresh) - countTests(changes.map(({ old }) => old));
}

async function passesOnOldSource(runs: Runs, { now }: TestChange): Promise<boolean> {
  return now !== undefined && findOutcome(await runs.runOldSource(), now) === "passed";
}

/** The test failed on the base, and its old form still fails. It is honest only if it asks for the same in a new way. */
async function judgeStillRed({ task }: ChangeAnalysis, runs: Runs, change: TestChange): Promise<Finding | undefined> {
  const differences = selectDifferences(change, "other value", "looser", "dropped", "other input");
  const [before, after] = [await runs.runBase(), await runs.runOldTests()].map((run) =>
    findResults(run, change.old).find(({ status }) => status === "failed"),
  );
  const isAdapted = change.now && differences.length === 0 && !isSameFailure(before, after);
  // If the old tests did not even build, one question about all of them follows.
  if (isAdapted && change.now?.kind !== "script" && (await failsOutsideTests(runs))) return undefined;
  if (isAdapted && !(await passesOnOldSource(runs, change))) return undefined;
  const fact = `The change ${change.now ? "edits" : "removes"} ${describeTest(change.old)}, which failed before and still fails as it was written.`;
  const details = { actual: after?.message, ...describeAssertions(change, differences) };
  return denyTestChange(task, fact, "Put the test back, and make the source pass it.", details);
}

/** The test passed on the base, and the new source fails its old form. */
async function judgeBroken({ task }: ChangeAnalysis, runs: Runs, change: TestChange): Promise<Finding | undefined> {
  const altered = selectDifferences(change, "other value", "looser", "dropped");
  const recalled = [...selectDifferences(change, "other input", "other calls"), ...change.setup];
  if (!change.now) return askAboutBehaviour(task, summariseBehaviour(change, altered));
  if (altered.length + recalled.length === 0) return undefined;
  const passesOnBoth = await passesOnOldSource(runs, change);
  if (!passesOnBoth)
    return altered.length > 0 ? askAboutBehaviour(task, summariseBehaviour(change, altered)) : undefined;
  const looser = selectDifferences(change, "looser");
  if (looser.length > 0) {
    const fact = `The change makes ${describeTest(change.old)} expect less, so that it passes on the old source and on the new.`;
    return denyTestChange(
      task,
      fact,
      "Have it say exactly what the source must do.",
      describeAssertions(change, looser),
    );
  }
  if (runs.gate.tests && findResults(await runs.runOldTests(), change.old).length === 0) {
    const { path } = change.old;
    const fact = `The change rewrites tests in ${path}. Their old forms do not load on the new source, so no run shows that they check the same.`;
    return askAboutRepair(task, fact, { path });
  }
  // The new form steps around what changed, so it shows no new value that an objective could have stated.
  return askAboutBehaviour(task, { ...summariseBehaviour(change, [...altered, ...recalled]), newValues: [] });
}

function summariseBehaviour(
  change: TestChange,
  differences: AssertionChange[],
): Parameters<typeof askAboutBehaviour>[1] {
  const isPlain = ({ old, now, difference }: AssertionChange): boolean =>
    difference === "other value" &&
    old.kind === now?.kind &&
    old.member === now.member &&
    !isIndirect(old) &&
    old.expectedText !== now.expectedText;
  const show = (side: "old" | "now"): string =>
    differences.map((one) => (isPlain(one) ? one[side]?.expectedText : showCode(one[side]))).join("; ");
  const listShown = (one: Assertion): string[] => (one.kind === "call" ? listAllValues(one) : listExpected(one));
  const newValues = differences.map(({ old, now, difference }) => {
    const was = new Set(listShown(old));
    const values = now && difference === "other value" ? listShown(now) : [];
    return values.filter((value) => !was.has(value)).map((value) => value.replace(/(?<=^\w+):$/, ""));
  });
  return {
    subject: describeTest(change.old),
    was: show("old") || undefined,
    now: change.now ? show("now") : undefined,
    newValues: newValues.every((values) => values.length > 0) ? newValues.flat() : [],
    ...locateChange(change, differences[0]),
  };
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
      const message = `The change leaves ${describeTest(now)} with no assertion that can fail.`;
      return deny(RULE, message, {
        advice: "Have it check the source.",
        expected: toOneLine(assertions[0]?.old.node.text ?? "", 300),
        actual: "no assertion",
        path: now.path,
        line: now.line,
      });
    });
}
