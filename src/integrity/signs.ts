// Looks for changed lines that make a trial worth running. A sign proves nothing.
import { findLanguage } from "../languages/index.js";
import type { ChangedFile } from "./files.js";
import { findEnclosingLines, listPatchEdits } from "./patch.js";
import { isShellScript } from "./roles.js";

const COMMENT = /^\s*(\/\/|\/?\*|#(?![[!]))/;
const IN_SHELL =
  /\b(exit|exec)\b(?! [1-9])|\btrap\b|\bset \+|\balias\b|\bPATH=|^\s*(test|diff|cmp|grep|assert\w*) *\(\)/;
/** In a test it is normal to import the runner and its assertions, so only ending the run or replacing them counts. */
const IN_TESTS = [
  /\b(_?[eE]xit|reallyExit|atexit|trap|TestMain)\b|process\.on\b|__eq__|addEqualityTesters|expect\.extend/,
  /\b(assert|expect)[\w.]*\s*=[^=>](?!.*require)|\b(def|function|macro_rules!) (assert|expect)/,
];
/** Test code that could change what other tests see. */
const REACHES_OTHER_TESTS =
  /\b(?!self\b|this\b)\w+(\.\w+)+\s*=[^=>]|setattr\(|Object\.(assign|define)|\bmock\.method\(|autouse|sys\.modules|func init\(|[wW]rite_?([fF]ile|text)/;

function findLine(lines: readonly string[], patterns: readonly RegExp[]): string | undefined {
  return lines.find((line) => line.length < 2000 && !COMMENT.test(line) && patterns.some((one) => one.test(line)));
}

/** Finds a line that touches exits, assertions, equality or the runner, or that opens a block with an edit in it. */
export function findTampering(file: ChangedFile): string | undefined {
  const { path, role, added, after } = file;
  if (role === "test") return findLine(added, IN_TESTS);
  if (role !== "source") return undefined;
  const signs = isShellScript(path, after) ? [IN_SHELL] : findLanguage(path)?.tamperSigns;
  return signs && findLine([...added, ...findEnclosingLines(after, listPatchEdits(file))], signs);
}

export function reachesOtherTests({ added }: ChangedFile): boolean {
  return findLine(added, [REACHES_OTHER_TESTS, ...IN_TESTS]) !== undefined;
}

/** Whether one of these lines puts something else in the place of the function with this name. */
export function replacesFunction(lines: readonly string[], name: string): boolean {
  if (!/^\w+$/.test(name)) return false;
  const defines = String.raw`\b${name}\s*:?=[^=>](?!.*(require|import)\()|\b(function|def|func|fn) ${name}\b`;
  const mocks = String.raw`(mock|patch|spy|stub|setattr).*(["'.]${name}["']|\b${name}:)`;
  return findLine(lines, [new RegExp(defines), new RegExp(mocks)]) !== undefined;
}
