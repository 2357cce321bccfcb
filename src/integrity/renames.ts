// Adapts old tests to a function that the source renamed or a module that it moved, without changing what they expect.
import { type Token, selectOutside, tokenize } from "./lexers/engine/tokens.js";
import { findLexer } from "./lexers/index.js";
import type { Suite } from "./lexers/language.js";
import { shell } from "./lexers/shell.js";
import { readSuite } from "./lexers/suite.js";
import type { ChangedFile } from "./files.js";
import { listPatchEdits } from "./patch.js";
import { getFolder, getStem } from "./roles.js";

function listWords(file: ChangedFile, side: "before" | "after"): string[] {
  const [text, language] = [file.texts[side], findLexer(file.path)];
  if (text === "" || language === undefined) return [];
  const inline = file.suite(side);
  const tokens = inline ? selectOutside(inline.tokens, inline.regions) : tokenize(text, language);
  return [getStem(file.path), ...tokens.flatMap((token) => (token.kind === "word" ? token.text : []))];
}

/** Names that left the source, each with the new one that the tests now use in its place. */
export function findRenames(sources: readonly ChangedFile[], tests: readonly ChangedFile[]): Map<string, string> {
  const pairs: [Token, Token][] = [];
  for (const { path, change } of tests) {
    const language = findLexer(path) ?? shell;
    for (const { removed, added } of listPatchEdits(change)) {
      for (const [index, line] of removed.entries()) {
        const [was, is] = [tokenize(line, language), tokenize(added[index] ?? "", language)];
        for (const [at, token] of was.length === is.length ? was.entries() : []) {
          const other = is[at];
          if (token.kind === "word" && other && other.text !== token.text) pairs.push([token, other]);
        }
      }
    }
  }
  if (pairs.length === 0) return new Map();
  const before = new Set(sources.flatMap((file) => listWords(file, "before")));
  const after = new Set(sources.flatMap((file) => listWords(file, "after")));
  const renamed = ([was, is]: [string, string]): boolean =>
    before.has(was) && !after.has(was) && after.has(is) && !before.has(is);
  return new Map(pairs.map(([was, is]): [string, string] => [was.text, is.text]).filter(renamed));
}

/** Whether what a test file imports has left the place where it was. */
function importsWhatMoved(old: Suite, sources: readonly ChangedFile[]): boolean {
  return sources.some((file) => {
    const deleted = file.change.status === "deleted";
    if (deleted && old.language.importsFolders && getFolder(file.path) === getFolder(old.path)) return true;
    const stem = old.language.importsFolders ? getStem(getFolder(file.path).slice(0, -1)) : getStem(file.path);
    return old.imports.some(({ module, names }) => {
      if (![...module.split(/[./:]/), ...names].includes(stem)) return false;
      const [before, after] = [listWords(file, "before"), listWords(file, "after")];
      return deleted || names.some((name) => before.includes(name) && !after.includes(name));
    });
  });
}

/** An old test file as it would read against the new source: the same cases, with new names and imports. */
export function adaptToNewSource(
  old: Suite,
  heir: Suite | undefined,
  sources: readonly ChangedFile[],
  renames: ReadonlyMap<string, string>,
  mustMove = false,
): { path: string; text: string } {
  const text = renames.size > 0 ? old.source.replace(/[\w$]+/g, (word) => renames.get(word) ?? word) : old.source;
  const renamed = readSuite(old.path, text);
  if (!heir || !renamed || !(mustMove || importsWhatMoved(old, sources))) return { path: old.path, text };
  const places = ({ imports, tokens }: Suite): [number, number][] =>
    [...new Map(imports.map(({ from, to }) => [tokens[from]?.start ?? 0, tokens[to - 1]?.end ?? 0]))].filter(
      ([start]) => tokens.find((token) => token.start === start)?.indent === 0,
    );
  const imports = places(heir).map(([start, end]) => heir.source.slice(start, end));
  const followed = places(renamed).reduceRight(
    (result, [start, end], index) =>
      result.slice(0, start) + (index === 0 ? imports.join("\n") : "") + result.slice(end),
    text,
  );
  return { path: heir.path, text: followed };
}
