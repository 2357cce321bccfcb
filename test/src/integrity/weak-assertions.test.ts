import { expect, test } from "vitest";
import { loadParser } from "../../../services/parser/parser.js";
import { acceptsNearlyAnything } from "../../../src/integrity/compare/weak-assertions.js";
import { readTestFile } from "../../../src/languages/read-tests.js";

const FILES = {
  js: ["a.test.js", (line) => `test("a", () => { ${line} });`],
  py: ["test_a.py", (line) => `def test_a():\n  ${line}\n`],
  go: ["a_test.go", (line) => `package a\nfunc TestA(t *testing.T) {\nif ${line} {\nt.Errorf("wrong")\n}\n}\n`],
};

test.each([
  ["js", "expect(f(3)).toBeDefined();", true],
  ["js", "assert.ok(f(3).length >= 0);", true],
  ["js", "assert.ok(f(3) === true || f(3) === false);", true],
  ["py", "assert f(3) is not None", true],
  ["py", "assert isinstance(f(3), list)", true],
  ["go", "len(F(3)) < 0", true],
  ["js", "assert.ok(f(3).length > 0);", false],
  ["js", "assert.notEqual(f(3), f(4));", false],
  ["js", "expect(f(3)).toBeInstanceOf(RangeError);", false],
  ["py", 'assert "secret" not in f(3)', false],
  ["go", "_, err := F(3); err == nil", false],
  ["go", "F(3) != 9", false],
])("%s: %s accepts nearly anything: %s", async (language, line, isWeak) => {
  const [path, wrap] = FILES[language];
  const [{ assertions }] = readTestFile(await loadParser([path]), path, wrap(line)).tests;
  expect(assertions.map(acceptsNearlyAnything)).toEqual([isWeak]);
});
