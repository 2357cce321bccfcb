import fs from "node:fs";
import { expect, test } from "vitest";
import { LAYERS, findStructureProblems } from "../../scripts/check-layers.js";

test.each([
  ["a higher layer", { "src/base/a.ts": 'import type { B } from "../model/b.js";' }, /not in a lower layer/],
  ["the same layer", { "src/shell/a.ts": 'await import("../agents/b.js");' }, /not in a lower layer/],
  ["a folder without a layer", { "services/new/a.ts": "" }, /services\/new has no layer/],
  [
    "a cycle within a folder",
    { "src/base/a.ts": 'import "./b.js";', "src/base/b.ts": 'export { a } from "./a.js";' },
    /src\/base\/a → src\/base\/b → src\/base\/a/,
  ],
  [
    "a name with two definitions",
    { "src/base/a.ts": "export interface Line {}", "src/model/b.ts": "export type Line = string;" },
    /both export Line/,
  ],
])("%s is a problem", (_what, sources, message) => {
  expect(findStructureProblems(sources)).toEqual([expect.stringMatching(message)]);
});

test("a file may import from its own folder and from lower layers", () => {
  const sources = { "services/cli/a.ts": 'import "./b.js"; import "../../src/base/c.js"; import "zod";' };
  expect(findStructureProblems(sources)).toEqual([]);
});

test("the architecture page lists the folders in the order of their layers", () => {
  const page = fs.readFileSync(new URL("../../docs/internals/architecture.md", import.meta.url), "utf8");
  const listed = [...page.matchAll(/^\| (\d+) \| `([a-z/-]+)\/` \|/gm)].map(
    ([, layer, folder]) => `${layer} ${folder}`,
  );
  expect(listed).toEqual(LAYERS.flatMap((folders, index) => folders.map((folder) => `${index + 1} ${folder}`)));
});
