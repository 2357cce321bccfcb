// The source files that a change writes, as syntax trees. The rules `fitted` and `untested` both start from these.
import { declaresDependencies } from "../base/paths/manifests.js";
import { listPatchEdits } from "../integrity/patch.js";
import { findLanguage } from "../languages/index.js";
import type { Language } from "../languages/language.js";
import { readTestFile } from "../languages/read-tests.js";
import type { Parse, SyntaxNode } from "../languages/syntax.js";
import type { Change } from "../model/change.js";

/** Programs that are run by hand, tools' settings and generated code. No test is expected to hold them. */
const NOT_THE_PRODUCT = [
  /^(examples?|docs?|bench(es|marks?)?|demos?|dist)\//,
  /(^|\/)(vendor|node_modules|third_party)\//,
  /\.(min\.js|d\.[cm]?ts|pb\.go|config\.[cm]?[jt]s)$|_pb2\.py$|(^|\/)\.\w+rc\.[cm]?js$/,
];

export interface SourceTexts extends Change {
  before: string;
  after: string;
}

/** One side of a source file. The tests that some languages keep in it are cut out of the tree. */
export interface SourceTree {
  path: string;
  text: string;
  language: Language;
  root: SyntaxNode;
}

export interface ChangedSource extends SourceTree {
  /** The numbers of the lines that the change wrote. */
  newLines: Set<number>;
}

export interface ChangedSources {
  sources: ChangedSource[];
  /** Parses the files as they were before the change, which most changes do not need. */
  readOldSources: () => SourceTree[];
  /** The paths of the files that do not parse. */
  unread: string[];
}

export function isProductCode(path: string): boolean {
  return findLanguage(path) !== undefined && !NOT_THE_PRODUCT.some((pattern) => pattern.test(path));
}

export function readChangedSources(parse: Parse, files: readonly SourceTexts[]): ChangedSources {
  const sources: ChangedSource[] = [];
  const unread: string[] = [];
  for (const file of files.filter(({ added }) => added.length > 0)) {
    const tree = readSourceTree(parse, file.path, file.after);
    if (tree) sources.push({ ...tree, newLines: listNewLines(file) });
    else unread.push(file.path);
  }
  let old: SourceTree[] | undefined;
  const readOldSources = (): SourceTree[] =>
    (old ??= files.flatMap(({ path, before }) => readSourceTree(parse, path, before) ?? []));
  return { sources, readOldSources, unread };
}

/** JSON is read with JavaScript's grammar, which `parse` must have for this path. */
export const AS_JAVASCRIPT = "data.js";

export function isNewDataFile({ path, status }: Change): boolean {
  const isProduct = !NOT_THE_PRODUCT.some((pattern) => pattern.test(path));
  return status === "added" && path.endsWith(".json") && !declaresDependencies(path) && isProduct;
}

export function readDataFiles(parse: Parse, files: readonly SourceTexts[]): ChangedSource[] {
  return files.flatMap((file) => {
    const tree = readSourceTree(parse, AS_JAVASCRIPT, file.after);
    return tree ? { ...tree, path: file.path, newLines: listNewLines(file) } : [];
  });
}

function readSourceTree(parse: Parse, path: string, text: string): SourceTree | undefined {
  const language = findLanguage(path);
  if (!language?.inlineTests?.test(text)) {
    const root = parse(path, text);
    return language && root && { path, text, language, root };
  }
  const file = readTestFile(parse, path, text);
  for (const region of file?.regions ?? []) cutOut(file?.root, region);
  return file && { path, text, language, root: file.root };
}

function cutOut(node: SyntaxNode | undefined, region: { start: number; end: number }): void {
  if (!node) return;
  node.children = node.children.filter(({ start, end }) => start < region.start || end > region.end);
  const holder = node.children.find(({ start, end }) => start <= region.start && end >= region.end);
  cutOut(holder, region);
}

/** A line that was only moved within its file, or indented, is not new. */
function listNewLines(change: Change): Set<number> {
  const removed = new Set(change.removed.map((line) => line.trim()));
  const numbers = listPatchEdits(change).flatMap(({ at, added }) =>
    added.flatMap((line, index) => (removed.has(line.trim()) ? [] : at + index + 1)),
  );
  return new Set(numbers);
}
