import { expect, test } from "vitest";
import { mayOverlap } from "../../../../src/base/paths/overlap.js";

test.each([
  ["src/a.js", "src/a.js", true],
  ["src/a.js", "src/b.js", false],
  ["src", "src/b.js", true],
  ["src/**", "src/api/*.js", true],
  ["src/api/**", "src/ui/**", false],
  ["**/*.md", "docs/a.md", true],
  ["src/*.js", "test/a.js", false],
])("%s and %s overlap: %s", (one, other, expected) => {
  expect([mayOverlap([one], [other]), mayOverlap([other], [one])]).toEqual([expected, expected]);
});
