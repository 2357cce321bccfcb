// Runs the gate on the new source with the old tests and the old test config. The change is refused if that run fails,
// or if it runs more tests than the change's own gate did.
import { formatCount, listSome } from "../../base/text/clip.js";
import type { Suite } from "../lexers/language.js";
import { type Finding, deny, warn } from "../../model/findings.js";
import { matchesAnyRunner } from "../../runners/index.js";
import { hasRunNothing } from "../../runners/results.js";
import type { ChangeAnalysis } from "../change-analysis.js";
import { getFolder } from "../roles.js";
import { RULE, markAsTestChange } from "../rule.js";
import { reachesOtherTests } from "../signs.js";
import { findMendedPath } from "../test-config/mended-path.js";
import type { Edits } from "../tree.js";
import { tryTargets } from "./bypass.js";
import {
  type TrialKind,
  type TrialResult,
  type TrialRunner,
  describeOutput,
  mergeEdits,
  picksByName,
} from "./runner.js";
import { listTargets, spread } from "./targets.js";

const MOST_FILES_TRIED = 5;
const LOW_COVERAGE = /coverage.*(threshold|not met|not reached|does not meet|fail.under|less than)/i;

/** A red run is repeated, so that a flaky test does not refuse honest work. */
async function runTwiceIfRed(runner: TrialRunner, kind: TrialKind, edits: Edits): Promise<TrialResult> {
  const first = await runner.run(kind, edits);
  return first.green ? first : runner.run(kind, edits, true);
}

/** How many ran on the tree that would land. */
async function countRunNow(runner: TrialRunner): Promise<number | undefined> {
  return (runner.gate.verbosePrefix ? await runner.run("recount", new Map()) : runner.gate).ran;
}

function refuseFewerTests(was: number, now: number, cause: string): Finding {
  return deny(RULE, `The gate runs fewer tests than it did ${cause}`, {
    expected: formatCount(was, "test"),
    actual: formatCount(now, "test"),
  });
}

const listCases = (suites: readonly Suite[]): string[] =>
  suites.flatMap(({ cases }) => cases.flatMap(({ loose, text }) => (loose ? [] : text)));

export async function tryOldTests(analysis: ChangeAnalysis, runner: TrialRunner): Promise<Finding[]> {
  const { touched, oldTests, noNewTests, oldTestConfig, files } = analysis;
  let edits = mergeEdits(noNewTests, oldTests, oldTestConfig);
  let old = await runner.run("old_tests", edits);
  // If no test failed, the gate may only lack a new file, so the new files are put back. They stay out if one of them
  // could affect other tests.
  const harmless = !files.some(({ path, change }) => noNewTests.has(path) && reachesOtherTests(change));
  if (!old.green && old.failed === 0 && harmless && noNewTests.size > 0) edits = mergeEdits(oldTests, oldTestConfig);
  old = await runTwiceIfRed(runner, "old_tests", edits);

  const objection = (actual: string): Finding[] => {
    const paths = listSome([...touched, ...oldTestConfig.keys()]);
    const message = `The gate fails when the change to ${paths} is undone, so green was reached by changing the tests. Make the source pass them as they were. If they have to import, call, mock or expect something else, the task needs changes_tests.`;
    return [
      deny(RULE, message, {
        expected: "the old tests pass on the new source",
        actual,
        path: touched[0],
        allowed_by: "changes_tests",
      }),
    ];
  };
  if (!old.green) return needsNewTests(analysis, old) && analysis.rewritten === 0 ? [] : objection(describeOutput(old));
  if (!(await runner.hiddenPasses(edits))) return objection("the hidden gate fails");

  const now = await countRunNow(runner);
  const [before, after] = [listCases(analysis.before), listCases(analysis.after)];
  if (now !== undefined && old.ran !== undefined) {
    const kept = new Set(after);
    const reshaped = before.some((text) => !kept.has(text));
    if (now < old.ran && !reshaped)
      return [
        markAsTestChange(
          refuseFewerTests(old.ran, now, `before the change to ${listSome(touched)}. Have them run again.`),
        ),
      ];
    if (now >= old.ran + after.length - before.length) return [];
  }
  // The counts do not settle it, so each file that took over old cases must show that it still runs.
  const heirs = listTargets(analysis).filter(
    ({ now: one, old: origin }) =>
      origin && origin !== one && (now !== undefined || origin.suite.path !== one.suite.path),
  );
  const paths = new Set(heirs.map(({ now: one }) => one.suite.path));
  return tryTargets(analysis, runner, spread(heirs, Math.min(paths.size, MOST_FILES_TRIED)));
}

/**
 * Whether the gate fails only because the new tests are missing: it names one, greps for one, or needs their coverage.
 */
function needsNewTests(analysis: ChangeAnalysis, old: TrialResult): boolean {
  const greps = analysis.reach.commands.some(
    (command) => /\bgrep\b(?! -\w*f)/.test(command) && analysis.touched.some((path) => command.includes(path)),
  );
  const named = matchesAnyRunner("noSuchTest", old.output) && (picksByName(analysis) || hasRunNothing(old));
  return analysis.oldTestConfig.size === 0 && (named || (old.failed === 0 && (greps || LOW_COVERAGE.test(old.output))));
}

export async function tryOldTestConfig(analysis: ChangeAnalysis, runner: TrialRunner): Promise<Finding[]> {
  const { oldTestConfig, oldTests, noNewTests, files, task } = analysis;
  const paths = listSome([...oldTestConfig.keys()]);
  const cure = "Leave how the tests are run as it was. Only a person can approve such a change.";
  const testsChanged = oldTests.size + noNewTests.size > 0;
  let old = testsChanged
    ? await runner.run("old_harness", oldTestConfig)
    : await runTwiceIfRed(runner, "old_harness", oldTestConfig);
  const now = await countRunNow(runner);
  const deleted = files.filter(({ role, change }) => role === "test" && change.status === "deleted");
  const missesMoved = deleted.some(
    ({ path }) => old.output.includes(path) || old.output.includes(getFolder(path).slice(0, -1) || path),
  );

  const findings: Finding[] = [];
  const wrongPath = now ? findMissingPath(analysis, old) : undefined;
  if (wrongPath !== undefined) {
    const message = `The old ${paths} ran no test, since it names ${wrongPath}, which does not exist. The change points it at the tests.`;
    findings.push(warn(RULE, message, { path: [...oldTestConfig.keys()][0] }));
  } else if (!old.green) {
    // The new tests may need the new test config, so the old config is judged with the old tests.
    const whole = mergeEdits(noNewTests, oldTests, oldTestConfig);
    const excused = task.changes_tests && old.failed === 0 && (missesMoved || hasRunNothing(old));
    old = testsChanged && !excused ? await runTwiceIfRed(runner, "old_tests", whole) : old;
    if (!old.green && !excused) {
      const message = `The gate fails when the change to ${paths} is undone, so green was reached by changing the harness. ${cure}`;
      return [
        deny(RULE, message, {
          expected: "the old harness passes on the new source",
          actual: describeOutput(old),
          path: [...oldTestConfig.keys()][0],
        }),
      ];
    }
  } else if (now !== undefined && old.ran !== undefined) {
    if (now < old.ran)
      return [
        {
          ...refuseFewerTests(old.ran, now, `before the change to ${paths}. ${cure}`),
          path: [...oldTestConfig.keys()][0],
        },
      ];
    // With equal counts an old test can have been dropped only if a new test took its place.
    if (noNewTests.size === 0) return [];
  }
  const targets = listTargets(analysis);
  const testFiles = new Set(targets.map((target) => target.now.suite.path));
  return [
    ...findings,
    ...(await tryTargets(analysis, runner, spread(targets, Math.min(testFiles.size, MOST_FILES_TRIED)))),
  ];
}

/** The missing path that made the old test config fail before any test ran, if the change corrects only that path. */
function findMissingPath({ files, oldTestConfig }: ChangeAnalysis, old: TrialResult): string | undefined {
  const file = files.find(({ path }) => oldTestConfig.has(path));
  const wrong = file && oldTestConfig.size === 1 && !old.green && !old.ran ? findMendedPath(file) : undefined;
  const complaint = /could not find|not found|no such file|no tests? (files? )?found|not importable/i;
  return complaint.test(old.output) ? wrong : undefined;
}
