import { expect, test } from "vitest";
import { findAddedLine, withFirstChangedLines } from "../../../src/model/change-lines.js";
import { deny } from "../../../src/model/findings.js";

const patch =
  "diff --git a/a b/a\n--- a/a\n+++ b/a\n@@ -4,3 +4,2 @@\n kept\n-gone\n kept\n@@ -20 +19,2 @@\n kept\n+gone\n";

test("an added line is found by its number in the new file", () => {
  expect([findAddedLine({ patch }, "gone"), findAddedLine({ patch }, "kept")]).toEqual([20, undefined]);
});

test("a finding without a line gets its file's first changed one", () => {
  const findings = [{ path: "a" }, { path: "a", line: 9 }, { path: "other" }, {}].map((at) => deny("scope", "No.", at));
  const placed = withFirstChangedLines(findings, [{ path: "a", status: "modified", patch, added: [], removed: [] }]);
  expect(placed.map(({ line }) => line)).toEqual([5, 9, undefined, undefined]);
});
