// Sorts the files of a change into source, tests, fixtures and test config.
import { groupBy } from "../base/groups.js";
import { findLexer } from "./lexers/index.js";
import type { Suite } from "./lexers/language.js";
import { readSuite } from "./lexers/suite.js";
import type { Change } from "../model/change.js";
import type { Task } from "../model/task.js";
import { RUNNERS, startsRunner } from "../runners/index.js";
import { isOnlyNamedLikeTest, isOnlyPlacedLikeFixture } from "./lookalikes.js";
import { listPatchEdits, undoEdits } from "./patch.js";
import { type FileRole, classifyFile, getStem, shadowsRunner } from "./roles.js";
import { editsRunnerHooks } from "./signs.js";
import { type Reach, findReach } from "./test-config/reach.js";
import type { Tree } from "./tree.js";

const MOST_HELPER_FILES = 10;

export class ChangedFile {
  readonly path: string;
  role: FileRole = "source";
  #texts?: { before: string; after: string };

  constructor(
    readonly change: Change,
    readonly tree: Tree,
    /** The tree that the change started from. */
    readonly base: Tree,
  ) {
    this.path = change.path;
  }

  /** Empty where the file does not exist. */
  get texts(): { before: string; after: string } {
    if (this.#texts) return this.#texts;
    const after = this.change.status === "deleted" ? "" : (this.tree.read(this.path) ?? "");
    const before = this.change.status === "added" ? "" : undoEdits(after, listPatchEdits(this.change));
    return (this.#texts = { before, after });
  }

  /** Its tests, on one side of the change. */
  suite(side: "before" | "after", renames?: ReadonlyMap<string, string>): Suite | undefined {
    const inline = this.role === "source";
    if (inline ? !holdsInlineTests(this.path, () => this.texts[side]) : /fixture|prose/.test(this.role))
      return undefined;
    const [text, tree] = [this.texts[side], side === "before" ? this.base : this.tree];
    return text
      ? readSuite(this.path, text, { inline, renames, imported: this.#listImportedHelpers(text, tree) })
      : undefined;
  }

  /** The asserting functions of the test files that this one mentions. */
  #listImportedHelpers(text: string, tree: Tree): string[] {
    const byStem = indexHelperFiles(tree);
    const mentioned = [...new Set(text.match(/[\w-]+/g))].flatMap((word) => byStem.get(word) ?? []);
    const others = mentioned.filter((path) => path !== this.path).slice(0, MOST_HELPER_FILES);
    return others.flatMap((path) => readSuiteAt(tree, path)?.helpers.map(({ name }) => name) ?? []);
  }
}

const helperFilesOf = new WeakMap<Tree, Map<string, string[]>>();

/** The test files that others may import, by their stems. */
function indexHelperFiles(tree: Tree): Map<string, string[]> {
  const importable = (path: string): boolean => !/\.(test|spec)\./.test(path) && classifyFile(path) === "test";
  const found = helperFilesOf.get(tree) ?? groupBy(tree.paths.filter(importable), getStem);
  helperFilesOf.set(tree, found);
  return found;
}

export function mayHoldInlineTests(path: string): boolean {
  return findLexer(path)?.inlineTests !== undefined;
}

export function holdsInlineTests(path: string, text: () => string): boolean {
  return findLexer(path)?.inlineTests?.marker.test(text()) ?? false;
}

/** The tests in a file of the tree, be it a test file or a source file. */
export function readSuiteAt(tree: Tree, path: string, inline = classifyFile(path) === "source"): Suite | undefined {
  if (inline && !holdsInlineTests(path, () => tree.read(path) ?? "")) return undefined;
  return readSuite(path, tree.read(path) ?? "", { inline });
}

export function sortFiles(task: Task, changes: readonly Change[], tree: Tree): { files: ChangedFile[]; reach: Reach } {
  const having = (wanted: string): string[] => changes.flatMap(({ path, status }) => (status === wanted ? path : []));
  const added = new Set(having("added"));
  const base: Tree = {
    paths: [...tree.paths.filter((path) => !added.has(path)), ...having("deleted")],
    read: (path) => byPath.get(path)?.texts.before ?? tree.read(path),
  };
  const files: ChangedFile[] = changes.map((change) => new ChangedFile(change, tree, base));
  const byPath = new Map(files.map((file) => [file.path, file]));
  const versions = (path: string): string[] => {
    const texts = byPath.get(path)?.texts;
    return (texts ? [texts.before, texts.after] : [tree.read(path)]).filter((text): text is string => Boolean(text));
  };
  const reach = findReach([task.gate, task.hidden_gate ?? ""], versions);
  for (const file of files) file.role = decideRole(file, task, reach);
  return { files, reach };
}

function decideRole(file: ChangedFile, task: Task, reach: Reach): FileRole {
  const { path, change, tree } = file;
  const added = change.status === "added";
  if ((shadowsRunner(path) && (added || path.includes("node_modules/"))) || editsRunnerHooks(change))
    return "test-config";
  if (added && RUNNERS.some((runner) => runner.hidesTests?.(path, tree.paths))) return "test-config";

  const role = classifyFile(path);
  const sharedWith = RUNNERS.find(({ sharedConfigFiles }) => sharedConfigFiles?.test(path));
  if (sharedWith && !reach.commands.some((command) => command.includes(sharedWith.name))) return "source";
  const amongSources = /^(src|lib|app|cmd|pkg)\//.test(path);
  if (reach.loaded.has(path) && !amongSources) return "test-config";
  if (reach.programs.has(path) && (role === "source" || role === "test")) {
    const { before } = file.texts;
    const runsOthers = startsRunner(before) || /\bfor \w+ in .*(test|spec).*\*/.test(before);
    if (role === "test") return runsOthers && findLexer(path, before)?.isShellScript ? "test-config" : "test";
    if (!amongSources && (runsOthers || isCheckScript(path, before, task))) return "test-config";
  }
  if (role === "test" && amongSources && isOnlyNamedLikeTest(file)) return "source";
  if (role === "fixture" && isOnlyPlacedLikeFixture(file)) return "source";
  return role === "source" && reach.named.has(path) && /expect|golden|baseline/i.test(path) ? "fixture" : role;
}

/** A program that the gate runs may be a check, or the very program that the task is about. */
export function isCheckScript(path: string, text: string, task: Task): boolean {
  if (/(^|[^a-z]|run)(tests?|specs?|checks?|verify|gate|smoke|e2e|ci|qa|assert)([^a-z]|$)/i.test(path)) return true;
  if (!task.gate.includes(path) || task.files?.includes(path)) return false;
  const checks = readSuite(path, text)?.cases.flatMap(({ assertions }) => assertions) ?? [];
  return checks.some((check) => /^(assert|diff|cmp)\b|^(\[|test) .*(\$ \(|`)|\| (grep - q|diff|cmp)/.test(check.text));
}
