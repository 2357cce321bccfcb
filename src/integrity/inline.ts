// Tests that live inside source files: test modules, and examples in documentation.
import { languageOf } from "../languages/index.js";
import { type Suite, readSuite } from "../languages/suite.js";
import type { ChangedFile } from "./files.js";
import { editsOf, undone } from "./patch.js";

function testsOf(suite: Suite | undefined): string[] {
  return (
    suite?.regions.map(({ from, to }) => suite.source.slice(suite.tokens[from]?.start, suite.tokens[to - 1]?.end)) ?? []
  );
}

/** A source file with another version's tests in place of its own. */
export function withTestsOf(path: string, source: string, other: Suite | undefined): string {
  const code = testsOf(readSuite(path, source, { inline: true })).reduce(
    (text, tests) => text.replace(tests, ""),
    source,
  );
  return `${[code.trimEnd(), ...testsOf(other)].join("\n\n")}\n`;
}

/** The new text with the old examples of its documentation, if the change edits or removes any. */
export function withOldExamples(file: ChangedFile): string | undefined {
  const { path, change } = file;
  const language = languageOf(path);
  if (change.status !== "modified" || !language?.editsDocExample) return undefined;
  const edits = editsOf(change).filter(({ removed, added, at }) => {
    const readLineBefore = (): string | undefined => file.texts.after.split("\n", at).at(-1);
    return language.editsDocExample?.({ removed, added, patch: change.patch, readLineBefore });
  });
  return edits.length > 0 ? undone(file.texts.after, edits) : undefined;
}
