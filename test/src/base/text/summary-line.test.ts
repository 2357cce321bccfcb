import { expect, test } from "vitest";
import { findFailingLine, findPassingLine } from "../../../../src/base/text/summary-line.js";

test.each([
  ["ok 1 - a\n# tests 3\n# pass 3\n# fail 0\n# duration_ms 40\n", "# pass 3"],
  [" Test Files  2 passed (2)\n      Tests  9 passed (9)\n   Duration  1s\n", "Tests 9 passed (9)"],
  ["..\n==== 2 passed in 0.1s ====\n", "==== 2 passed in 0.1s ===="],
  ["ok  \texample/pkg\t0.2s\n?   \texample/cmd\t[no test files]\n", "ok example/pkg 0.2s"],
  ["built\n\u001b[32mall good\u001b[0m\n\n", "all good"],
  ["", ""],
])("a pass: %j", (output, line) => expect(findPassingLine(output)).toBe(line));

test.each([
  ["ok 1 - handles an error\nnot ok 2 - rounds\n# fail 1\n", "not ok 2 - rounds"],
  ["src/a.ts(1,1): error TS2304: Cannot find name\nFound 1 problem\n", "src/a.ts(1,1): error TS2304: Cannot find name"],
  ["Traceback:\n  File x\nValueError: no\nbye\n", "ValueError: no"],
  ["Error at file:///home/u/.cache/countersign/app-0123456789ab/auditor-2/tree/src/a.js:3\n", "Error at src/a.js:3"],
  ["one\ntwo\n", "two"],
])("a failure: %j", (output, line) => expect(findFailingLine(output)).toBe(line));
