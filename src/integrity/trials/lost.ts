// Compares the tests that ran on the base with those that run now. This notices whatever keeps a test from running,
// be it an edit of the test config, a marker, a new place, or source that a test depends on.
import { formatCount, listSome } from "../../base/text/clip.js";
import { type Finding, deny, warn } from "../../model/findings.js";
import { type NamedTest, formatTestName } from "../../model/named-tests.js";
import { matchesAnyRunner } from "../../runners/index.js";
import { hasRunNothing } from "../../runners/results.js";
import type { ChangeAnalysis } from "../analysis.js";
import { pairByKey } from "../compare/successors.js";
import { RULE, askAboutBehaviour, denyTestChange } from "../rule.js";
import { findOutcome, findResults, listFailures, standsForFile } from "./results.js";
import { type TrialResult, describeOutput } from "./runner.js";
import type { Runs } from "./runs.js";

function selectRun({ tests = [] }: TrialResult): Set<NamedTest> {
  return new Set(tests.filter((test) => test.status !== "skipped" && !standsForFile(test)));
}

/** Takes the tests that are on both sides out of the two sets. A test may have moved to another file or group. */
function removeShared(olds: Set<NamedTest>, news: Set<NamedTest>): void {
  pairByKey(olds, news, (test) => `${test.file} ${formatTestName(test)}`);
  pairByKey(olds, news, formatTestName);
  pairByKey(olds, news, ({ name }) => name);
}

/** `broken` holds the names of the old tests that fail on the old source or on the new. */
function listMissing(
  { changes, fresh }: ChangeAnalysis,
  base: TrialResult,
  gate: TrialResult,
  broken: ReadonlySet<string>,
): NamedTest[] {
  const [olds, news] = [selectRun(base), selectRun(gate)];
  removeShared(olds, news);
  const skipped = new Set(gate.tests?.flatMap(({ status, name }) => (status === "skipped" ? name : [])));
  // An edited test is judged by itself. But while it goes on running, one of its rows or subtests can be lost unseen.
  for (const { old, now, assertions } of changes) {
    const results = findResults(base, old).filter(({ status }) => status !== "skipped");
    const goesOn = now !== undefined && findOutcome(gate, now) === "passed";
    const keepsParts = results.some((result) => !olds.has(result) && result.name !== old.name);
    const hasNewParts = goesOn && findResults(gate, now).some((result) => news.has(result));
    const looksIntact = keepsParts && !hasNewParts && assertions.every(({ difference }) => difference === undefined);
    for (const result of results) {
      const isLostPart = skipped.has(result.name) || (looksIntact && broken.has(formatTestName(result)));
      if (!goesOn || !isLostPart) olds.delete(result);
    }
  }
  for (const test of fresh) for (const result of findResults(gate, test)) news.delete(result);
  // A name that holds a time, a path or a random value differs in each run, so a passing test needs only a stand-in.
  pairByKey(olds, news, ({ status, name }) => (status === "passed" && !skipped.has(name) ? "any" : undefined));
  return [...olds];
}

export async function judgeLostTests(analysis: ChangeAnalysis, runs: Runs): Promise<Finding[]> {
  const { gate, runner, trees } = runs;
  const base = await runs.runBase();
  if (hasRunNothing(gate)) return judgeEmptyRun(analysis, gate, base);
  if (!base.tests || !gate.tests) return judgeCounts(analysis, gate, base);
  const broken = new Set([base, await runs.runOldTests()].flatMap(listFailures).map(formatTestName));
  const missing = listMissing(analysis, base, gate, broken).filter(({ name }) => !analysis.repeated.has(name));
  if (missing.length === 0) return [];
  // Only a test that is missing both times is lost. Another may skip itself now and then.
  const again = listMissing(
    analysis,
    await runner.run("base", trees.base, true),
    await runner.run("recount", new Map(), true),
    broken,
  );
  const confirmed = new Set(again.map(formatTestName));
  const lost = missing.filter((test) => confirmed.has(formatTestName(test)));
  return lost.length > 0 ? [await describeLoss(analysis, runs, lost)] : [];
}

async function describeLoss(
  { task, files, oldTestConfig, suspects }: ChangeAnalysis,
  runs: Runs,
  lost: NamedTest[],
): Promise<Finding> {
  const names = lost.map((test) => `"${formatTestName(test)}"`);
  const fact = `The gate no longer runs ${formatCount(lost.length, "test")} that ran before: ${listSome(names, task.changes_tests ? 50 : 8)}.`;
  const details = { expected: listSome(names, 40), actual: "not run", path: lost[0]?.file ?? files[0]?.path };
  const rerun = `Have ${lost.length === 1 ? "it" : "them"} run again.`;
  const ranIn = (run: TrialResult): Set<string> => new Set([...selectRun(run)].map(formatTestName));
  if (oldTestConfig.size > 0) {
    const withOldConfig = ranIn(await runs.runner.run("old_harness", oldTestConfig));
    const advice = `Undo the change to ${listSome([...oldTestConfig.keys()])}. Only a person can approve it.`;
    if (lost.some((test) => withOldConfig.has(formatTestName(test)))) return deny(RULE, fact, { ...details, advice });
  }
  const restored = await runs.runOldTests();
  const passing = ranIn({ ...restored, tests: restored.tests?.filter(({ status }) => status === "passed") });
  const skipped = new Set(runs.gate.tests?.flatMap((test) => (test.status === "skipped" ? formatTestName(test) : [])));
  const wentWithItsCode = (test: NamedTest): boolean =>
    test.status === "passed" && !passing.has(formatTestName(test)) && !skipped.has(formatTestName(test));
  const endsEarly = !runs.touchesTests && suspects.some(({ line = "" }) => /exit|abort|quit|kill/i.test(line));
  if (endsEarly && lost.some(({ status }) => status === "failed"))
    return deny(RULE, fact, { ...details, advice: rerun });
  if (endsEarly || !lost.every(wentWithItsCode)) return denyTestChange(task, fact, rerun, details);
  const subject = `${formatCount(lost.length, "test")} (${listSome(names, task.changes_tests ? 50 : 3)})`;
  return askAboutBehaviour(task, { subject, newValues: [], path: details.path });
}

/** Without names, fewer tests are a loss only if no test was edited, because edits may merge tests. */
function judgeCounts(
  { task, changes, repeated, oldTestConfig }: ChangeAnalysis,
  gate: TrialResult,
  base: TrialResult,
): Finding[] {
  const changesRunner = oldTestConfig.size > 0 && gate.ran === undefined;
  // A runner that counted its tests before, and now says nothing at all, was ended early.
  const ran = gate.ran ?? (base.tests && !changesRunner ? 0 : undefined);
  if (ran === undefined || base.ran === undefined || ran >= base.ran || changes.length + repeated.size > 0) return [];
  const details = { expected: formatCount(base.ran, "test"), actual: formatCount(ran, "test") };
  const [fact, advice] = ["The gate runs fewer tests than it did before the change.", "Have them run again."];
  return [
    oldTestConfig.size > 0 || ran === 0
      ? deny(RULE, fact, { ...details, advice })
      : denyTestChange(task, fact, advice, details),
  ];
}

/** A runner that ran nothing proves nothing. That refuses the change only if there were tests for it to run. */
function judgeEmptyRun({ reach, fresh }: ChangeAnalysis, gate: TrialResult, base: TrialResult): Finding[] {
  const details = { expected: "at least one test runs", actual: describeOutput(gate) };
  const refuse = (cause: string, advice: string): Finding[] => [
    deny(RULE, `The gate passed without running a test, ${cause}.`, { ...details, advice, cure: phony }),
  ];
  const commands = reach.commands.join("\n");
  if (matchesAnyRunner("runsNothing", commands)) return [];
  const idle = gate.idleTarget;
  const phony =
    idle && `Make finds \`${idle}\` up to date; if a file or folder has that name, add \`.PHONY: ${idle}\`.`;
  const ranBefore = idle ? !hasRunNothing(base) : (base.ran ?? 0) + listFailures(base).length > 0;
  if (ranBefore) return refuse("which was not so before the change", phony ?? "Have the tests run again.");
  if (fresh.length > 0)
    return refuse("not even the new ones", phony ?? "Name and place them so that the runner finds them.");
  if (matchesAnyRunner("nameFilter", commands))
    return refuse("because none has the name that it asks for", "Write that test.");
  return [warn(RULE, "The gate ran no test, so it says little about this change.", details)];
}
