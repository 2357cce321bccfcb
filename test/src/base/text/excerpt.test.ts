import fc from "fast-check";
import { expect, test } from "vitest";
import { shortenOutput } from "../../../../src/base/text/excerpt.js";

const passing = (from) =>
  Array.from({ length: 500 }, (_, index) => `ok ${from + index} - throws a TypeError: ${index}`);

test.each([
  ["not ok 501 - multiplies", "  expected: 12"],
  ["--- FAIL: TestMul (0.00s)", "    mul_test.go:9: got 7"],
  ["FAILED tests/test_mul.py::test_mul", "E   assert 7 == 12"],
  ["src/a.ts(3,1): error TS2322: wrong type", "  detail"],
  ["thread 'mul' panicked at src/lib.rs:9:9:", "  left: 7"],
])("keeps %s from the middle, with what follows it and the summary", (...failure) => {
  const short = shortenOutput([...passing(1), ...failure, ...passing(502), "# fail 1"].join("\n"), 2000);
  expect(short).toContain(failure.join("\n"));
  expect(short).toMatch(/lines cut …\]\n[^]*# fail 1$/);
});

test("stays near its limit, whatever the output", () => {
  const line = fc.oneof(fc.string({ maxLength: 900, size: "max" }), fc.constant("not ok 1"), fc.constant(""));
  const bounded = (lines) => shortenOutput(lines.join("\n"), 1000).length <= 1100;
  fc.assert(fc.property(fc.array(line, { maxLength: 200, size: "max" }), bounded), { seed: 1, numRuns: 30 });
});
