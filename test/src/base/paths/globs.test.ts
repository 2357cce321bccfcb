import fc from "fast-check";
import picomatch from "picomatch";
import { expect, test } from "vitest";
import { isTooComplex, matchesAny } from "../../../../src/base/paths/globs.js";

test.each([
  [["m/**"], "m/Icon\r", true],
  [["src", "!src/gen/**"], "src/gen/a\nb", false],
  [["\u00e9.md"], "e\u0301.md", true],
  [["e\u0301/*.md"], "\u00e9/a.md", true],
  [["*.md"], "a.md\n", false],
  [["(a+)+b"], "a".repeat(250), false],
  [["**/c++/[+-]*.+(h|cc)"], "src/c++/+a.cc", true],
  [[`${"*a".repeat(11)}*b`], "a".repeat(250), false],
  [[`${"*a".repeat(11)}*b`], `${"a".repeat(250)}b`, true],
])("%j covers %j: %s", (patterns, file, covered) => {
  expect(matchesAny(patterns, file)).toBe(covered);
});

test.each([
  ["data/**/*-*-*-*-*.json", false],
  [`src/{${"*.a,".repeat(30)}*.b}`, false],
  ["*a".repeat(13), true],
  ["**/a/".repeat(13), true],
  ["*{a,b}".repeat(3), true],
  ["+(a|aa)".repeat(6), true],
])("%s is too complex: %s", (pattern, refused) => {
  expect(isTooComplex(pattern)).toBe(refused);
});

test("matching the text between stars only at its first place changes no answer", () => {
  const textOf = (...units) => fc.string({ unit: fc.constantFrom(...units), minLength: 1, maxLength: 8 });
  fc.assert(
    fc.property(textOf("*", "*", "a", "b", "?", "a.b", "a/a"), textOf("a", "a", "b", "a.b", "a/a"), (glob, file) => {
      const expected = picomatch(glob, { dot: true })(file) || file.startsWith(`${glob}/`);
      expect(matchesAny([glob], file)).toBe(expected);
    }),
    { seed: 1, numRuns: 3000 },
  );
});
