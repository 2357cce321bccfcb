import { expect, test } from "vitest";
import { analyseTexts } from "../../support/analysis.js";

const [TEST, HELPER] = ["test/a.test.js", "test/helper.js"];
const CLOSE = "export function close(a, b) {\n  assert.ok(Math.abs(a - b) < 1e-9);\n}\n";
const using = (check, head = "") => `${head}test("halves", () => {\n  ${check};\n});\n`;
const BASE = { [HELPER]: CLOSE, [TEST]: using("close(half(1), 0.5)", 'import { close } from "./helper.js";\n') };
const refusals = (before, change) => analyseTexts(before, change).findings.length;

test.each([
  ["assert.equal(half(1), 0.5)", 0],
  ["assert.ok(Math.abs(half(1) - 0.5) < 1e-9)", 0],
  ["assert.ok(Math.abs(half(1) - 0.5) < 1)", 1],
  ["assert.ok(half(1))", 1],
  ["half(1)", 1],
])("a helper goes, and its call becomes %s", (check, count) => {
  expect(refusals(BASE, { [HELPER]: null, [TEST]: using(check) })).toBe(count);
});

test.each([
  ["a helper that nothing calls", "export function positive(a) {\n  assert.ok(a > 0);\n}\n", 0],
  ["a function that a runner may find", "export function adds(t) {\n  t.equal(add(1, 2), 3);\n}\n", 1],
  ["a callback that runs on load", "const done = load(path, (a) => assert.ok(a > 0));\n", 1],
  ["a function that is passed on", "function odd(a) {\n  assert.ok(a % 2);\n}\nrows().forEach(odd);\n", 1],
])("%s is removed", (_, code, count) => {
  expect(refusals({ ...BASE, [HELPER]: CLOSE + code }, { [HELPER]: CLOSE })).toBe(count);
});

test("a helper that tests still call may not come from elsewhere", () => {
  const change = { [HELPER]: 'export * from "../src/idle.js";\n', "src/idle.js": "export function close() {}\n" };
  expect(refusals(BASE, change)).toBe(1);
});
