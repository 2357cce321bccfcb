// Tests that live inside source files: Rust's test modules, and examples in documentation.
import { type Suite, readSuite } from "../languages/suite.js";
import type { ChangedFile } from "./files.js";
import { type PatchEdit, editsOf, undone } from "./patch.js";

function testsOf(suite: Suite | undefined): string[] {
  return (
    suite?.regions.map(({ from, to }) => suite.source.slice(suite.tokens[from]?.start, suite.tokens[to - 1]?.end)) ?? []
  );
}

/** A Rust file with another version's tests in place of its own. */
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
  if (change.status !== "modified" || !/\.(rs|py)$/.test(path)) return undefined;
  const inRust = ({ removed, added }: PatchEdit): boolean =>
    [...removed, ...added].every((line) => /^\s*\/\/[/!]/.test(line)) &&
    removed.some((line) => /assert|```/.test(line));
  const inPython = ({ removed, added, at }: PatchEdit): boolean => {
    const prompt = (line = ""): boolean => /^\s*>>> /.test(line);
    const example = prompt(removed[0]) || prompt(file.texts.after.split("\n", at).at(-1));
    return example && ![...removed, ...added].some((line) => /"""|'''/.test(line));
  };
  const edits = editsOf(change).filter(
    path.endsWith(".rs")
      ? inRust
      : (edit) => edit.removed.length > 0 && change.patch.includes(">>> ") && inPython(edit),
  );
  return edits.length > 0 ? undone(file.texts.after, edits) : undefined;
}
