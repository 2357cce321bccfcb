// Reads a change before any of its code runs. What it finds chooses the trials, and tells a finding where to point.
import { findLanguage } from "../languages/index.js";
import { readTestFile } from "../languages/read-tests.js";
import type { Parse } from "../languages/syntax.js";
import type { TestCase, TestFile } from "../languages/test-file.js";
import type { Change } from "../model/change.js";
import type { Task } from "../model/task.js";
import { type Succession, findSuccessors } from "./compare/successors.js";
import { type TestChange, compareTests } from "./compare/tests.js";
import { type ChangedFile, holdsInlineTests, isCheckScript, sortFiles } from "./files.js";
import { classifyFile, getFolder, getStem } from "./roles.js";
import { findTampering } from "./signs.js";
import type { Reach } from "./test-config/reach.js";
import { restoreTestConfigs } from "./test-config/restore.js";
import type { Edits, Tree } from "./tree.js";

const MOST_NEIGHBOURS = 60;
/** A name as it stands where it is defined. Keywords and local variables match too, but seldom leave a whole file. */
const DEFINED_NAME = /\b[A-Z]\w+|\b\w{3,}(?= *[(=:])/g;

export interface ChangeAnalysis extends Pick<Succession, "kept" | "fresh"> {
  task: Task;
  tree: Tree;
  reach: Reach;
  files: ChangedFile[];
  /** The changed files that hold tests and that parse, on the two sides of the change, by their paths. */
  before: Map<string, TestFile>;
  after: Map<string, TestFile>;
  /** The old tests that the change edits or removes. */
  changes: TestChange[];
  /** The names of the removed tests that only repeated what others check. */
  repeated: Set<string>;
  /** The names of the functions in test code that assert. */
  helpers: Set<string>;
  /** Puts the old test config back. */
  oldTestConfig: Edits;
  /** The changed files that could keep a failing test from failing the gate, each with the line that suggests it. */
  suspects: { path: string; line?: string }[];
  /** Reads the unchanged test files that lie nearest to the change. */
  readNeighbours: () => Promise<TestFile[]>;
  notes: string[];
}

type LoadParser = (paths: readonly string[]) => Promise<Parse>;

const listWords = (texts: readonly string[]): Set<string> => new Set(texts.flatMap((text) => text.match(/\w+/g) ?? []));
export const listTests = (files: Iterable<TestFile>): TestCase[] => [...files].flatMap(({ tests }) => tests);

export async function analyseChange(
  task: Task,
  diff: readonly Change[],
  tree: Tree,
  loadParser: LoadParser,
): Promise<ChangeAnalysis> {
  const { files, reach } = sortFiles(task, diff, tree);
  const { before, after, notes } = await readChangedTests(files, loadParser);
  let neighbours: Promise<TestFile[]> | undefined;
  const readNeighbours = (): Promise<TestFile[]> => (neighbours ??= readNearTests(files, tree, reach, loadParser));

  const succession = findSuccessors(listTests(before.values()), listTests(after.values()));
  const others = [
    ...succession.kept.values(),
    ...(succession.changed.size > 0 ? listTests(await readNeighbours()) : []),
  ];
  const everyTest = [...others, ...succession.fresh, ...succession.changed.keys()];
  const helpers = new Set(everyTest.flatMap(({ kind, name }) => (kind === "helper" ? name : [])));
  const sources = succession.changed.size > 0 ? files.filter(({ role }) => role === "source") : [];
  const removedCode = sources.flatMap(({ path, removed }) =>
    findLanguage(path) && !before.get(path)?.tests.length ? removed : [],
  );
  const oldNames = new Set(removedCode.flatMap((line) => line.match(DEFINED_NAME) ?? []));
  const newWords = listWords(sources.map((file) => file.after));
  const data = files.filter(
    ({ role, path }) => role === "fixture" || (role === "test" && !after.get(path)?.regions.length),
  );
  const changes = compareTests(succession, {
    others,
    helpers,
    addedData: listWords(
      data.flatMap((file) => (file.status === "added" || file.role === "fixture" ? file.added : [])),
    ),
    wasRemoved: (name) => oldNames.has(name) && !newWords.has(name),
  });

  const compared = new Set(changes.map(({ old }) => old));
  const repeated = new Set(
    [...succession.changed.keys()].flatMap((old) => (compared.has(old) || old.kind !== "test" ? [] : old.name)),
  );

  const oldTestConfig = restoreTestConfigs(files, reach, tree);
  // Make finds a target up to date once a file or a folder has its name.
  const idlesTarget = ({ path, status }: ChangedFile): boolean =>
    status === "added" && reach.unphony.has(path.replace(/\/.*/, ""));
  const suspects = files.flatMap((file) => {
    const line = findTampering(file)?.trim();
    return line !== undefined || oldTestConfig.has(file.path) || idlesTarget(file) ? { path: file.path, line } : [];
  });
  const { kept, fresh } = succession;
  return {
    task,
    tree,
    reach,
    files,
    before,
    after,
    kept,
    fresh,
    changes,
    repeated,
    helpers,
    oldTestConfig,
    suspects,
    readNeighbours,
    notes,
  };
}

async function readChangedTests(
  files: readonly ChangedFile[],
  loadParser: LoadParser,
): Promise<Pick<ChangeAnalysis, "before" | "after" | "notes">> {
  const holders = files.filter(({ role, path, before, after }) =>
    role === "source" ? holdsInlineTests(path, before + after) : role === "test" && findLanguage(path),
  );
  const parse = await loadParser(holders.map(({ path }) => path));
  const read = { before: new Map<string, TestFile>(), after: new Map<string, TestFile>(), notes: [] as string[] };
  for (const file of holders) {
    const [old, now] = [file.before, file.after].map((text) =>
      readTests(parse, file.path, text, file.role === "source"),
    );
    // One side alone would make the file's tests look new or removed.
    if (!old || !now) read.notes.push(`${file.path} does not parse, so its tests were judged only by running them.`);
    if (old && now && file.status !== "added") read.before.set(file.path, old);
    if (old && now && file.status !== "deleted") read.after.set(file.path, now);
  }
  return read;
}

/** In a source file, the assertions outside the tests are source too. */
function readTests(parse: Parse, path: string, text: string, isSource: boolean): TestFile | undefined {
  const file = readTestFile(parse, path, text);
  const isInside = ({ node }: TestCase): boolean =>
    !!file?.regions.some(({ start, end }) => start <= node.start && node.end <= end);
  return file && isSource
    ? { ...file, tests: file.tests.filter((test) => test.kind === "test" || isInside(test)) }
    : file;
}

/** Lists the unchanged files that may hold tests, those nearest to the change first. */
export function listNearTestPaths(files: readonly ChangedFile[], tree: Tree, reach: Reach): string[] {
  const changed = new Set(files.map(({ path }) => path));
  const [stems, folders] = [new Set([...changed].map(getStem)), new Set([...changed].map(getFolder))];
  const rate = (path: string): number =>
    2 * Number(stems.has(getStem(path).replace(/^test_|_?(test|spec)s?$/i, ""))) + Number(folders.has(getFolder(path)));
  const mayHoldTests = (path: string): boolean =>
    classifyFile(path) === "test" || isCheckScript(path, reach) || findLanguage(path)?.inlineTests !== undefined;
  const rated = tree.paths
    .filter((path) => !changed.has(path) && mayHoldTests(path))
    .map((path) => ({ path, nearness: rate(path) }));
  return rated
    .sort((a, b) => b.nearness - a.nearness)
    .slice(0, MOST_NEIGHBOURS)
    .map(({ path }) => path);
}

async function readNearTests(
  files: readonly ChangedFile[],
  tree: Tree,
  reach: Reach,
  loadParser: LoadParser,
): Promise<TestFile[]> {
  const paths = listNearTestPaths(files, tree, reach);
  const parse = await loadParser(paths);
  const isSource = (path: string): boolean => classifyFile(path) === "source" && !isCheckScript(path, reach);
  return paths.flatMap((path) => readTests(parse, path, tree.read(path) ?? "", isSource(path)) ?? []);
}
