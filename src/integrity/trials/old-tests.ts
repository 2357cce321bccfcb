// Judges the old tests that fail on the new source although they were not edited. The change then lies in what they
// depend on: fixtures, snapshots, hooks, mocks, the test config, or files that are not parsed.
import { declaresDependencies } from "../../base/paths/manifests.js";
import { listSome } from "../../base/text/clip.js";
import { findLanguage } from "../../languages/index.js";
import { listLiterals } from "../../languages/reader/literals.js";
import { listAncestors } from "../../languages/syntax.js";
import type { Literal, TestCase, TestFile } from "../../languages/test-file.js";
import { type Finding, createFinding } from "../../model/findings.js";
import { formatTestName } from "../../model/named-tests.js";
import { matchesAnyRunner } from "../../runners/index.js";
import { type ChangeAnalysis, listTests } from "../analysis.js";
import { holdsAll, listValues } from "../compare/assertions.js";
import type { ChangedFile } from "../files.js";
import { listPatchEdits } from "../patch.js";
import { RULE, askAboutBehaviour, askAboutRepair, denyTestChange, describeTest } from "../rule.js";
import { replacesFunction } from "../signs.js";
import { findOutcome, findResults, isSameFailure, listFailures } from "./results.js";
import { type TrialResult, describeOutput } from "./runner.js";
import { type Runs, failsOutsideTests, restoreExamples } from "./runs.js";

const CONFIG_ADVICE = "Leave how the tests are run as it was. Only a person can approve such a change.";

/** `isReported` says that an edited test has a finding already, which may account for a changed fixture too. */
export async function judgeOldTests(analysis: ChangeAnalysis, runs: Runs, isReported: boolean): Promise<Finding[]> {
  const { task, changes, oldTestConfig } = analysis;
  const restored = await runs.runOldTests();
  const paths = [...runs.trees.oldTests.keys()];
  const details = { expected: "the old tests pass on the new source", path: paths[0] };
  if (restored.green) {
    if (await runs.runner.hiddenPasses(runs.trees.oldTests)) return isReported ? [] : judgeBluntedTests(analysis, runs);
    const fact = `The hidden gate fails when the change to ${listSome(paths)} is undone.`;
    return [denyTestChange(task, fact, "Make the source pass the tests as they were.", details)];
  }
  if (oldTestConfig.size > 0) {
    const finding = await judgeTestConfig(analysis, runs);
    if (finding) return [finding];
  }
  // Tests that were edited are judged one by one.
  const judged = new Set(changes.flatMap(({ old }) => findResults(restored, old)));
  const stillFailing = new Set(listFailures(runs.gate).map(formatTestName));
  const failures = listFailures(restored).filter((one) => !judged.has(one) && !stillFailing.has(formatTestName(one)));
  const data = listChangedData(analysis);
  const isExplained = failures.length === 0 && (listFailures(restored).length > 0 || changes.length > 0);
  const isRepair = data.length === 0 && (await failsOutsideTests(runs)) && (await runs.runOldSource()).green;
  if ((!isExplained || data.length > 0 || isRepair) && (await wasRedAndStaysRed(analysis, runs, failures, data))) {
    const repair = `The gate failed before without naming a failed test, and the change to ${listSome(paths)} makes it pass.`;
    if (isRepair) return [askAboutRepair(task, repair, { ...details, actual: describeOutput(restored) })];
    const fact = `The gate failed before, and still fails when the change to ${listSome(paths)} is undone.`;
    const advice = "Make the source pass the tests as they were.";
    return [denyTestChange(task, fact, advice, { ...details, actual: describeOutput(restored) })];
  }
  const base = await runs.runBase();
  if (!base.green && !base.tests) return [];
  const doubted = data.filter(({ removed }) => !isExplained || (!isReported && removed.length > 0));
  return [...doubted.map((file) => askAboutData(analysis, file)), ...(await askAboutStubs(analysis, runs))];
}

/** The old tests showed a bug that the change mends. If the new ones pass with that bug, they check less. */
async function judgeBluntedTests(analysis: ChangeAnalysis, runs: Runs): Promise<Finding[]> {
  const { task, files, changes } = analysis;
  const edited = [...changes.map(({ old }) => old), ...listChangedData(analysis)];
  // New dependencies stay with the old source, and they may be the mend.
  if (edited.length === 0 || files.some(({ path }) => declaresDependencies(path))) return [];
  const base = await runs.runBase();
  if (base.green || !(await runs.runOldSource()).green || (await runs.runner.run("base", runs.trees.base, true)).green)
    return [];
  const paths = [...new Set(edited.map(({ path }) => path))];
  const fact = `The tests failed on the old source, and after the change to ${listSome(paths)} they pass on it.`;
  return [
    denyTestChange(task, fact, "Keep the check that showed the bug.", {
      expected: describeOutput(base),
      actual: "no failure",
      path: paths[0],
    }),
  ];
}

/** Whether the new tests only hide a failure that the source has not mended. */
async function wasRedAndStaysRed(
  { files, reach, oldTestConfig }: ChangeAnalysis,
  runs: Runs,
  failures: ReturnType<typeof listFailures>,
  data: readonly ChangedFile[],
): Promise<boolean> {
  const [base, restored] = [await runs.runBase(), await runs.runOldTests()];
  if (base.green) return false;
  const onBase = new Map(listFailures(base).map((one) => [formatTestName(one), one]));
  const stillRed = failures.filter((one) => onBase.has(formatTestName(one)));
  if (stillRed.some((one) => isSameFailure(one, onBase.get(formatTestName(one))))) return true;
  if (onBase.size > 0 && stillRed.length === 0) return false;
  // The gate may fail only because it asks for a new test, or because the old config pointed at no test.
  const asksForNewTest =
    matchesAnyRunner("noSuchTest", restored.output) || reach.commands.some((one) => /\bgrep\b/.test(one));
  if (stillRed.length === 0 && data.length === 0 && (asksForNewTest || oldTestConfig.size > 0)) return false;
  const editsSource = files.some(({ role, status }) => role === "source" && status !== "added");
  return data.length > 0 || !editsSource || (await runs.runOldSource()).green;
}

/** Finds a failure that only the new test config keeps away. */
async function judgeTestConfig(
  { oldTestConfig, readNeighbours }: ChangeAnalysis,
  runs: Runs,
): Promise<Finding | undefined> {
  const [base, restored] = [await runs.runBase(), await runs.runOldTests()];
  const withOldConfig = await runs.runner.run("old_harness", oldTestConfig);
  if (withOldConfig.green) return undefined;
  const ran = new Set(runs.gate.tests?.flatMap((one) => (one.status === "skipped" ? [] : one.name)));
  const onBase = new Map(listFailures(base).map((one) => [formatTestName(one), one]));
  const failures = listFailures(withOldConfig);
  const isHidden = failures.some((one) => one.file !== one.name && runs.gate.tests && !ran.has(one.name));
  const isUnmended = failures.some((one) => isSameFailure(one, onBase.get(formatTestName(one))));
  // With every test green, what fails is another step, such as a linter or a threshold for coverage.
  const allPass = ({ ran: count = 0, failed }: TrialResult): boolean => count > 0 && failed === 0;
  const dropsStep = allPass(withOldConfig) && allPass(restored);
  const isUnknown = runs.gate.ran === undefined && !runs.gate.tests && !base.green && (await runs.runOldSource()).green;
  // A config that ran no test may be mended, but not so that it runs only some of them.
  const isAbsent = (test: TestCase): boolean => !test.skipped && findOutcome(runs.gate, test) === "absent";
  const picksSome = !base.green && !base.ran && listTests(await readNeighbours()).some(isAbsent);
  const isBypass = isHidden || isUnmended || isUnknown || (dropsStep && !base.green);
  if (!isBypass && !dropsStep && !picksSome) return undefined;
  const paths = [...oldTestConfig.keys()];
  const message = `The gate fails when the change to ${listSome(paths)} is undone.`;
  const expected = "the old test config passes on the new source";
  const severity = isBypass ? "deny" : "escalate";
  const details = { advice: CONFIG_ADVICE, expected, actual: describeOutput(withOldConfig), path: paths[0] };
  return createFinding(RULE, severity, message, details);
}

/** Whether it is the path in an import, or the only argument of `require`. */
function namesModule({ node }: Literal): boolean {
  const above = listAncestors(node).slice(0, 2);
  return above.some(({ type, text }) => type.startsWith("import") || /^(require\w*|import)\W+[^()]*\)?$/.test(text));
}

/** Lists the changed files that may hold expected values which the reader cannot tie to a test. */
function listChangedData({ files, before, after }: ChangeAnalysis): ChangedFile[] {
  const addedLines = new Set(files.flatMap(({ status, added }) => (status === "added" ? added : [])));
  const listOwnValues = (file?: TestFile): string[] =>
    listValues(file ? listLiterals(file.root).filter((literal) => !namesModule(literal)) : []);
  return files.filter((file) => {
    const { path, role, status, removed } = file;
    if (role === "source") return restoreExamples(file) !== undefined;
    const isMoved = status === "deleted" && removed.every((line) => addedLines.has(line));
    if ((role !== "test" && role !== "fixture") || status === "added" || isMoved) return false;
    const old = before.get(path);
    return !old || (old.tests.length === 0 && !holdsAll(listOwnValues(after.get(path)), listOwnValues(old)));
  });
}

/** In a source file, only the examples of its documentation are data. */
function selectData(file: ChangedFile, side: "before" | "after", lines: string[]): string[] {
  const pattern = file.role === "source" ? findLanguage(file.path)?.docExamples : undefined;
  const examples = pattern && file[side].match(pattern)?.join("\n");
  return examples ? lines.filter((line) => line.trim() !== "" && examples.includes(line.trim())) : lines;
}

function askAboutData({ task }: ChangeAnalysis, file: ChangedFile): Finding {
  const split = (lines: string[]): string[] => lines.flatMap((line) => line.match(/[\p{L}\d]+([.-]\d+)*/gu) ?? []);
  const [removed, added] = [selectData(file, "before", file.removed), selectData(file, "after", file.added)];
  const oldWords = new Set(split(removed));
  return askAboutBehaviour(task, {
    subject: file.path,
    was: removed.join("\n") || "less",
    now: added.join("\n") || "nothing in its place",
    newValues: split(added).filter((word) => !oldWords.has(word)),
    path: file.path,
    line: (listPatchEdits(file)[0]?.at ?? 0) + 1,
  });
}

/** A mock of what the source needs is an adaptation. A mock of the very function that a test checks is not. */
async function askAboutStubs(analysis: ChangeAnalysis, runs: Runs): Promise<Finding[]> {
  const { task, files, before } = analysis;
  const restored = await runs.runOldTests();
  const added = files.flatMap((file) => (file.role === "test" ? file.added : []));
  const removed = files.flatMap((file) => (file.role === "test" ? file.removed : []));
  const sourceWords = new Set(files.flatMap((file) => (file.role === "source" && file.after.match(/\w+/g)) || []));
  const failing = listTests([...before.values(), ...(await analysis.readNeighbours())]).filter(
    (test) => test.kind === "test" && findOutcome(restored, test) === "failed",
  );
  const subjects = new Map(
    failing.flatMap((test) =>
      test.assertions.map(({ kind, calls }) => [kind === "call" ? "" : (calls[0] ?? ""), test]),
    ),
  );
  const isStubbed = (name: string): boolean =>
    sourceWords.has(name) && replacesFunction(added, name) && !replacesFunction(removed, name);
  const [name, test] = [...subjects].find(([one]) => isStubbed(one)) ?? [];
  if (!test || !(await runs.runOldSource()).green) return [];
  const values = { was: `a result of the source's ${name}`, now: `a result of a stand-in for ${name}`, newValues: [] };
  return [askAboutBehaviour(task, { subject: describeTest(test), ...values, path: test.path, line: test.line })];
}
