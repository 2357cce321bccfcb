import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { readPlanSource } from "../../../services/inputs/plan-files.js";
import { serialiseBundle } from "../../../src/plan/bundle.js";
import { planned } from "../../support/plans.js";

const LEAF = "---\ndepends_on: []\n---\n# Shelf\n";
const STEPS = "## Task Breakdown\n1. Build it\n";
const tree = (files) => planned("tree", serialiseBundle({ files }));

test.each([
  ["2. STOP: ask Bo", true],
  ["2. STOP: do not go on without a human", true],
  ["2. Wait for Bo's approval before the move", true],
  ["## Risks\nHuman gate: the move", true],
  ["2. Stop the server", false],
  ["2. Get the approval form", false],
  ["Human gate: none", false],
])("%j makes a leaf wait: %s", (line, waits) => {
  expect(tree({ "01_a_plan.md": LEAF + STEPS + line }).tasks[0].human_gate === true).toBe(waits);
});

test.each([
  "**Task Breakdown**\n1. Pass the human gate\n\n**Done-Criteria**\n- `make a`\n\n**Notes**\n- `make b`",
  "# Task Breakdown\n1. Pass the human gate\n# Definition of Done\n- `make a`",
])("the parts of %j are found", (text) => {
  expect(tree({ "01_a_plan.md": LEAF + text }).tasks).toMatchObject([{ gate: "make a", human_gate: true }]);
});

test("a parent's checks and stops, and keys that are not read, are reported", () => {
  const { warnings } = tree({
    "0_all_plan.md": "---\nchildren: [a]\n---\n## Done-Criteria\n- `make all`\n## Cost\nSTOP: ask Bo\n",
    "01_a_plan.md": `---\nblocked_by:\n  - b\nstatus: draft\n---\n${STEPS}`,
  });
  expect(warnings).toEqual(
    [/^5: .*commands/, /^7: .*stops nothing/, /^2: .*"depends_on"/].map((one) => expect.stringMatching(one)),
  );
});

test("a plan with another name or in a subfolder is reported, and other notes are not", () => {
  const folder = fs.mkdtempSync(path.join(os.tmpdir(), "tree-"));
  onTestFinished(() => fs.rmSync(folder, { recursive: true }));
  fs.mkdirSync(path.join(folder, "more"));
  for (const name of ["01_a_plan.md", "01b_b_plan.md", "more/02_c_plan.md"])
    fs.writeFileSync(path.join(folder, name), LEAF + STEPS);
  fs.writeFileSync(path.join(folder, "README.md"), "# Notes\n");
  const { tasks, read } = planned("tree", readPlanSource(folder).text);
  expect([tasks.length, ...read.problems.map(({ file }) => file)]).toEqual([
    1,
    "tree/01b_b_plan.md",
    "tree/more/02_c_plan.md",
  ]);
});
