import { expect, test } from "vitest";
import { readClosingBlock } from "../../../src/briefs/closing-block.js";
import { limitReport, reportSchema } from "../../../src/model/agent-output.js";
import { refuseShortcuts } from "../../../src/policies/shortcut.js";

const listRefused = (report) => refuseShortcuts(limitReport(report).shortcuts).map(({ actual }) => actual);

test.each([
  ["", []],
  ["SHORTCUTS: none", []],
  ["**SHORTCUTS:** None.", []],
  ["SHORTCUTS: N/A\ntokens used: 1200", []],
  ["SHORTCUTS: None - every case is computed", []],
  ["SHORTCUTS: none, except a stub for zero", ["none, except a stub for zero"]],
  ["SHORTCUTS: No check of negative numbers", ["No check of negative numbers"]],
  ["SHORTCUTS:\n- a stub\n- a table\n\nGoodbye!", ["a stub", "a table"]],
  ["SHORTCUTS: a stub\nCONCERNS: speed", ["a stub"]],
])("a closing block with %j", (lines, expected) => {
  expect(listRefused(readClosingBlock(`RESULT: DONE\nGATE: ok\n${lines}\n`, "true"))).toEqual(expected);
});

test.each([
  [undefined, []],
  [["None"], []],
  ["a stub", ["a stub"]],
  [["負の数は未対応"], ["負の数は未対応"]],
])("a report whose shortcuts are %j", (shortcuts, expected) => {
  expect(listRefused(reportSchema.parse({ status: "PASS", shortcuts }))).toEqual(expected);
});
