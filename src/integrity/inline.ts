// Tests that live inside source files: test modules, and examples in documentation.
import { findLexer } from "./lexers/index.js";
import type { Suite } from "./lexers/language.js";
import { readSuite } from "./lexers/suite.js";
import type { ChangedFile } from "./files.js";
import { listPatchEdits, undoEdits } from "./patch.js";

function listTests(suite: Suite | undefined): string[] {
  return (
    suite?.regions.map(({ from, to }) => suite.source.slice(suite.tokens[from]?.start, suite.tokens[to - 1]?.end)) ?? []
  );
}

/** A source file with another version's tests in place of its own. */
export function withTestsOf(path: string, source: string, other: Suite | undefined): string {
  const code = listTests(readSuite(path, source, { inline: true })).reduce(
    (text, tests) => text.replace(tests, ""),
    source,
  );
  return `${[code.trimEnd(), ...listTests(other)].join("\n\n")}\n`;
}

/** The new text with the old examples of its documentation, if the change edits or removes any. */
export function withOldExamples(file: ChangedFile): string | undefined {
  const { path, change } = file;
  const language = findLexer(path);
  if (change.status !== "modified" || !language?.editsDocExample) return undefined;
  const edits = listPatchEdits(change).filter(({ removed, added, at }) => {
    const readLineBefore = (): string | undefined => file.texts.after.split("\n", at).at(-1);
    return language.editsDocExample?.({ removed, added, patch: change.patch, readLineBefore });
  });
  return edits.length > 0 ? undoEdits(file.texts.after, edits) : undefined;
}
