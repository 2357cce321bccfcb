import { expect, test } from "vitest";
import { matchesAny } from "../../../../src/base/paths/globs.js";

test.each([
  [["m/**"], "m/Icon\r", true],
  [["src", "!src/gen/**"], "src/gen/a\nb", false],
  [["\u00e9.md"], "e\u0301.md", true],
  [["e\u0301/*.md"], "\u00e9/a.md", true],
  [["*.md"], "a.md\n", false],
])("%j covers %j: %s", (patterns, file, covered) => {
  expect(matchesAny(patterns, file)).toBe(covered);
});
