// Makes a test wrong on purpose. A gate that still passes has been bypassed.
import type { LexedAssertion, LexedSourceEdit } from "../lexers/engine/parts.js";
import type { Case } from "../lexers/language.js";

/** What a planted failure prints. Its source holds it in two parts, so a tool that echoes code does not print it. */
export const TRIP_MESSAGE = "planted-by-countersign";

/** Returns the edited text, or undefined if there is no edit. */
function applySourceEdits(source: string, edits: readonly LexedSourceEdit[] = []): string | undefined {
  if (edits.length === 0) return undefined;
  const ordered = edits.toSorted((a, b) => b.start - a.start);
  return ordered.reduce((text, edit) => text.slice(0, edit.start) + edit.text + text.slice(edit.end), source);
}

/** The case's file, with the case failing as soon as it starts. Undefined if there is no place for that. */
export function plantFailureAtStart(one: Case): string | undefined {
  return applySourceEdits(one.suite.source, one.suite.language.plantFailure?.(one));
}

/** The case's file, failing as soon as the runner loads it or, if the language cannot do that, when the case starts. */
export function plantFailureOnLoad(one: Case): string | undefined {
  const { language, source } = one.suite;
  return language.failureOnLoad === undefined ? plantFailureAtStart(one) : `${source}\n${language.failureOnLoad}\n`;
}

/** The case's file, with these of its assertions expecting the wrong thing. Undefined if none can be made to. */
export function withWrongValues({ suite }: Case, assertions: readonly LexedAssertion[]): string | undefined {
  const innermost = assertions.filter((one) => !assertions.some(({ from }) => from > one.from && from < one.to));
  return applySourceEdits(suite.source, suite.language.plantWrongValues?.(suite.tokens, innermost));
}
