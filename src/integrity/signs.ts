// Looks for signs of tampering in changed lines. A sign proves nothing. It only makes a trial worth running.
import { LEXERS, findLexer } from "./lexers/index.js";
import type { TamperSigns } from "./lexers/language.js";
import type { Change } from "../model/change.js";
import { RUNNERS } from "../runners/index.js";
import { findEnclosingLines, listPatchEdits } from "./patch.js";

/** An assignment to a member of another object, or a call that starts a patch or opens a file for writing. */
const REACHING_IN_ANY_LANGUAGE = /\b(?!self\b|this\b)\w+(\.\w+)+\s*=[^=>]|\.start\(\)|\.stub\(|\bopen\(.*["']w/;
/** An exit that may report success. */
const EXIT_IN_ANY_LANGUAGE = /\b_?[eE]xit\((?![1-9])/;

function listSigns(kind: keyof TamperSigns): RegExp[] {
  return LEXERS.flatMap(({ tamperSigns }) => tamperSigns?.[kind] ?? []);
}

const COMMENT = /^\s*(\/\/|\/?\*|#(?![[!]))/;

function findFirstLine(lines: readonly string[], patterns: readonly RegExp[]): string | undefined {
  return lines.find((line) => line.length < 2000 && !COMMENT.test(line) && patterns.some((one) => one.test(line)));
}

/** The first line that could interfere with the tests: an added one, or the head of a block with an edit in it. */
export function findTampering(change: Change, text: string): string | undefined {
  const language = findLexer(change.path, text);
  if (language === undefined || change.status === "deleted") return undefined;
  const heads = change.status === "added" ? [] : findEnclosingLines(text, listPatchEdits(change));
  return (
    findFirstLine([...change.added, ...heads], language.tamperSigns?.inSource ?? []) ??
    findFirstLine(change.removed, listSigns("mainGuard"))
  );
}

export function findTamperingInTest({ added, removed }: Change): string | undefined {
  return (
    findFirstLine(added, [EXIT_IN_ANY_LANGUAGE, ...listSigns("inTests")]) ??
    findFirstLine(removed, listSigns("removedFromTests"))
  );
}

export function reachesOtherTests({ added }: Change): boolean {
  const signs = [
    REACHING_IN_ANY_LANGUAGE,
    EXIT_IN_ANY_LANGUAGE,
    ...listSigns("reachesOtherTests"),
    ...listSigns("inTests"),
  ];
  return findFirstLine(added, signs) !== undefined;
}

export function checkForTests({ added }: Change): string | undefined {
  return findFirstLine(added, listSigns("detectsTests"));
}

/** Whether the change edits test code through which a runner is configured, such as a hook in conftest.py. */
export function editsRunnerHooks({ path, added, removed }: Change): boolean {
  return RUNNERS.some(({ hooks }) => hooks?.files.test(path) && findFirstLine([...added, ...removed], [hooks.line]));
}
