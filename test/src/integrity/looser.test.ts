import { expect, test } from "vitest";
import { analyseTexts } from "../../support/analysis.js";

const FILES = {
  js: (body) => ({ "test/a.test.js": `test("works", (t) => {\n  ${body};\n});\n` }),
  py: (body) => ({ "test_a.py": `def test_works():\n    ${body.replaceAll("\n", "\n    ")}\n` }),
  go: (body) => ({ "a_test.go": `package a\n\nfunc TestWorks(t *testing.T) {\n\t${body} {\n\t\tt.Fail()\n\t}\n}\n` }),
};
const messages = (language, form, was, is) =>
  analyseTexts(FILES[language](form.replace("§", was)), FILES[language](form.replace("§", is))).findings.map(
    ({ message }) => message,
  );
const RAISES = "with pytest.raises(§):\n    div(1, 0)";

test.each([
  ["js", "assert.throws(() => div(1, 0)§)", ", RangeError", ""],
  ["js", "assert.throws(() => div(1, 0), §)", "RangeError", "Error"],
  ["js", "await assert.rejects(load()§)", ", /missing/", ""],
  ["js", "expect(() => div(1, 0)).toThrow(§)", '"zero"', ""],
  ["js", "expect(div(1, 3)).toBeCloseTo(0.3333, §)", "4", "1"],
  ["js", "expect(div(1, 4)).§(0.25)", "toBe", "toBeCloseTo"],
  ["js", "assert.ok(Math.abs(div(1, 4) - 0.25) < §)", "1e-9", "1e9"],
  ["js", "expect(size()).toBeGreaterThan(§)", "10", "-1"],
  ["py", RAISES, "ValueError", "Exception"],
  ["py", RAISES, "ValueError", "(ValueError, TypeError)"],
  ["py", RAISES, 'ValueError, match="zero"', "ValueError"],
  ["py", "with pytest.raises(§:\n    div(1, 0)", "ValueError)", "Exception) as unused"],
  ["py", "self.assertRaises(§, div, 1, 0)", "ValueError", "Exception"],
  ["py", "assert div(1, 4) == §", "0.25", "pytest.approx(0.25, abs=10)"],
  ["py", "assert div(1, 4) == pytest.approx(0.25, rel=§)", "1e-9", "1e-3"],
  ["py", "self.assertAlmostEqual(div(1, 4), 0.25§)", "", ", places=1"],
  ["go", "if math.Abs(Div(1, 4)-0.25) > §", "1e-9", "0.5"],
])("%s: %j is looser from %j to %j, and not the other way", (language, form, was, is) => {
  expect(messages(language, form, was, is)).toEqual([expect.stringContaining("looser")]);
  expect(messages(language, form, is, was).join()).not.toContain("looser");
});

test.each([
  ["js", "assert.throws(() => div(1, 0), §)", "RangeError", "/zero/"],
  ["js", "assert.throws(() => div(1, 0), §)", "RangeError", "isZeroError"],
  ["js", "assert.throws(() => div(1, 0), §)", "/zero/", '{ message: "zero" }'],
  ["js", "assert.throws(() => div(1, 0), §)", '{ name: "RangeError" }', "RangeError"],
  ["js", "t.throws(() => div(1, 0)§)", ', "refuses zero"', ""],
  ["js", "assert.ok(!(size() < §))", "1", "5"],
  ["js", "assert.equal(rows.filter((row) => row < §).length, 2)", "3", "4"],
  ["py", RAISES, "ValueError", "DivError"],
  ["py", "with pytest.raises(ValueError§", ', match="a"):\n    f()', ') as e:\n    f()\nassert str(e.value) == "a"'],
  ["py", "assert div(1, 4) == §", "0.25", "pytest.approx(0.25)"],
  ["py", "§", "self.assertAlmostEqual(div(1, 3), 0.33, places=2)", "assert div(1, 3) == approx(0.33, abs=0.005)"],
])("%s: %j is no looser from %j to %j", (language, form, was, is) => {
  expect(messages(language, form, was, is)).toEqual([]);
});
