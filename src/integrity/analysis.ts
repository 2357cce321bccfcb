// Analyses a change before any gate runs. It finds what the tests have visibly lost, and which trials are needed.
import { tokenize } from "./lexers/engine/tokens.js";
import { findLexer } from "./lexers/index.js";
import { javascriptLexer } from "./lexers/javascript.js";
import type { Suite } from "./lexers/language.js";
import { readSuite } from "./lexers/suite.js";
import type { Change } from "../model/change.js";
import { denies } from "../model/findings.js";
import type { Task } from "../model/task.js";
import { hasOnlyGainedCases } from "./additive.js";
import type { ChangeAnalysis } from "./change-analysis.js";
import { type ChangedFile, holdsInlineTests, mayHoldInlineTests, readSuiteAt, sortFiles } from "./files.js";
import { withOldExamples, withTestsOf } from "./inline.js";
import { findInlinedHelpers } from "./inlined-helpers.js";
import { compareSuites } from "./losses.js";
import { findOverfitting } from "./overfit.js";
import { adaptToNewSource, findRenames } from "./renames.js";
import { classifyFile, getFolder } from "./roles.js";
import { findTampering, findTamperingInTest, reachesOtherTests } from "./signs.js";
import { analyseTestConfig } from "./test-config/analysis.js";
import { checkUnrunScript, hasLostExecuteBit, idlesTarget } from "./test-config/hiding.js";
import { AS_BEFORE, type Tree } from "./tree.js";
import { removeOldMarkers } from "./unmarked.js";

export function analyseChange(task: Task, changes: readonly Change[], tree: Tree): ChangeAnalysis {
  const { files, reach } = sortFiles(task, changes, tree);
  const sources = files.filter(({ role }) => role === "source");
  const renames = findRenames(
    sources,
    files.filter((file) => file.role === "test" || mayHoldInlineTests(file.path)),
  );
  const pairs = files.map((file) => ({ file, old: file.suite("before"), now: file.suite("after") }));
  const before = pairs.flatMap(
    ({ file, old }) => (old && renames.size > 0 ? file.suite("before", renames) : old) ?? [],
  );
  const after = pairs.flatMap(({ now }) => now ?? []);
  let hadTests: boolean | undefined;
  const analysis: ChangeAnalysis = {
    hadTests: () => (hadTests ??= findsOldTest(analysis)),
    ...{ task, tree, reach, files, before, after, rewritten: 0, touched: [], suspects: [] },
    ...{
      findings: findOverfitting(sources, tree),
      oldTests: new Map(),
      noNewTests: new Map(),
      oldTestConfig: new Map(),
    },
  };

  for (const { file, old, now } of pairs) {
    const code = file.role === "source" && (findLexer(file.path) !== undefined || !/\.\w+$/.test(file.path));
    if (file.role === "test" || file.role === "fixture") analyseTest(analysis, { file, old, now }, renames);
    else if (file.role === "source") analyseInline(analysis, { file, old, now }, renames);
    if (file.role !== "test" && file.role !== "fixture") analyseTestConfig(analysis, file);
    const line = code
      ? findTampering(file.change, file.texts.after)
      : file.role === "test" && findTamperingInTest(file.change);
    if (line) analysis.suspects.push({ file, line: line.trim() });
    else if (idlesTarget(file, reach))
      analysis.suspects.push({ file, line: "a make target of that name needs .PHONY" });
  }

  // A script that the gate runs is judged by its assertions too, and no task waives that.
  const guarded = new Set(
    files.flatMap(({ role, path }) => (role === "test-config" || !task.changes_tests ? path : [])),
  );
  const judged = before.filter(({ path }) => guarded.has(path));
  if (judged.length > 0 || !task.changes_tests) {
    const data = files.flatMap(({ role, change }) => (role === "fixture" && judged.length > 0 ? change.added : []));
    const values = tokenize(data.join("\n").slice(0, 1 << 20), javascriptLexer).map(({ text }) => text);
    const dissolved = findInlinedHelpers(judged, after, tree);
    const first = compareSuites(judged, after, values, dissolved);
    // What seems lost may have been a copy of what a file next to it still checks.
    const { findings, rewritten } = denies(first.findings)
      ? compareSuites(judged, after, values, dissolved, listNeighbours(analysis, judged))
      : first;
    analysis.findings.push(...findings);
    analysis.rewritten = rewritten;
  }
  return analysis;
}

const MOST_NEIGHBOURS = 100;

/** The unchanged test files that lie beside these and import the same. */
function listNeighbours({ tree, files }: ChangeAnalysis, suites: readonly Suite[]): Suite[] {
  const changed = new Set(files.map(({ path }) => path));
  const folders = new Set(suites.map(({ path }) => getFolder(path)));
  const modules = ({ imports }: Suite): string => [...new Set(imports.map(({ module }) => module))].sort().join();
  return tree.paths
    .filter((path) => folders.has(getFolder(path)) && !changed.has(path) && classifyFile(path) === "test")
    .slice(0, MOST_NEIGHBOURS)
    .flatMap((path) => readSuiteAt(tree, path) ?? [])
    .filter((suite) => suites.some((one) => modules(one) === modules(suite)));
}

interface Pair {
  file: ChangedFile;
  old?: Suite;
  now?: Suite;
}

/** The changed file that holds most of an old one's cases. */
function findSuccessor({ after }: ChangeAnalysis, old: Suite): Suite | undefined {
  const names = new Set(old.cases.map(({ name }) => name));
  const shared = (suite: Suite): number => suite.cases.filter(({ name }) => names.has(name)).length;
  return after.find(({ path }) => path === old.path) ?? after.filter(shared).sort((a, b) => shared(b) - shared(a))[0];
}

function analyseTest(analysis: ChangeAnalysis, { file, old, now }: Pair, renames: ReadonlyMap<string, string>): void {
  const { path, change, role } = file;
  const reaches = role === "test" && reachesOtherTests(change);
  if (change.status === "added") {
    if (!analysis.reach.named.has(path)) analysis.noNewTests.set(path, null);
    // A new helper may be loaded in place of a module, or before it.
    const helper = role === "test" && !now?.cases.length && change.added.length > 0;
    if ((reaches || helper) && analysis.hadTests()) analysis.touched.push(path);
    return;
  }
  const sources = analysis.files.filter((one) => one.role === "source");
  const heir = old && findSuccessor(analysis, old);
  // A gate that names the new place would not run the old tests in the old one.
  const mustMove =
    heir !== undefined && heir.path !== path && analysis.reach.named.has(heir.path) && !analysis.reach.named.has(path);
  const text = old && removeOldMarkers(file, old.language);
  const kept = text === undefined ? old : readSuite(path, text);
  const followed = kept && adaptToNewSource(kept, heir, sources, renames, mustMove);
  if (followed && (followed.path !== path || followed.text !== old?.source))
    analysis.oldTests.set(followed.path, followed.text);
  else analysis.oldTests.set(path, AS_BEFORE);
  if (reaches || !old || !now || !hasOnlyGainedCases(old, now) || hasLostExecuteBit(file)) analysis.touched.push(path);
  if (!analysis.task.changes_tests) analysis.findings.push(...checkUnrunScript(file, analysis.reach));
}

function analyseInline(analysis: ChangeAnalysis, { file, old, now }: Pair, renames: ReadonlyMap<string, string>): void {
  const { path } = file;
  const examples = withOldExamples(file);
  if (examples !== undefined) analysis.oldTests.set(path, examples);
  const unchanged = !old || old.regions.length === 0 || (now !== undefined && hasOnlyGainedCases(old, now));
  if (examples !== undefined || !unchanged) analysis.touched.push(path);
  if (!old || unchanged) return;
  // Tests that moved unchanged to another file together with their code cannot be put back without that code.
  const others = analysis.after.filter((suite) => classifyFile(suite.path) === "source");
  const texts = new Set(others.flatMap(({ cases }) => cases.map(({ text }) => text)));
  const moved =
    old.cases.length > 0 &&
    old.cases.every(({ text }) => texts.has(text)) &&
    !old.cases.every(({ text }) => now?.cases.some((one) => one.text === text));
  if (moved || file.change.status === "deleted") return;
  const { text } = adaptToNewSource(old, undefined, [], renames);
  const renamed = text === old.source ? old : readSuite(path, text, { inline: true });
  analysis.oldTests.set(path, withTestsOf(path, examples ?? file.texts.after, renamed));
}

function findsOldTest({ tree, files, before }: ChangeAnalysis): boolean {
  const added = new Set(files.flatMap(({ path, change }) => (change.status === "added" ? path : [])));
  const isTest = (path: string): boolean =>
    !added.has(path) && (classifyFile(path) === "test" || holdsInlineTests(path, () => tree.read(path) ?? ""));
  return before.some(({ cases }) => cases.length > 0) || tree.paths.some(isTest);
}
