import { expect, test } from "vitest";
import { checkConfig } from "../../../src/config/check.js";
import { parseData } from "../../../src/documents/parse.js";
import { PLAN_FILES, fixture, planned } from "../../support/plans.js";

/** In these tables a tilde stands for a no-break space. */
const withNoBreaks = (text) => text.replaceAll("~", "\u00a0");
const GATE = withNoBreaks("grep -q '1~000' out.txt");

test.each([
  ["plain.yaml", "tasks:~\n~~-~id:~a~\n~~~~gate:~grep -q '1~000' out.txt~~#~note\n"],
  ["quoted.yaml", `tasks:\n~~- {~id:~a,~gate:~"grep -q '1~000' out.txt"~}\n`],
  ["block.yaml", "tasks:\n~~- id: a\n~~~~gate:~|-~\n~~~~~~grep -q '1~000' out.txt\n"],
  ["plan.json", `{~"tasks":~[\n~~{~"id":~"a",~"gate":~"grep -q '1~000' out.txt"~}~]~}`],
  ["span.md", "##~Task~1:~Format\n\n-~**Files:**~`a.js`\n-~**Gate:**~`grep -q '1~000' out.txt`~\n"],
  ["bare.md", "##~Task~1:~Format\n\nFiles:~a.js\nGate:~grep -q '1~000' out.txt~\n"],
  ["fenced.md", "##~Task~1:~Format\n\nFiles:~a.js\nGate:\n\n~~```sh\n~~grep -q '1~000' out.txt\n~~```\n"],
])("in %s, a no-break space is a space in the syntax and stays in the command", (file, text) => {
  const { tasks, errors, warnings } = planned(file, withNoBreaks(text));
  expect({ gates: tasks.map(({ gate }) => gate), errors }).toEqual({ gates: [GATE], errors: [] });
  expect(warnings.join()).not.toContain("no-break");
});

test.each(PLAN_FILES)("%s reads the same when its indentation holds no-break spaces", (name) => {
  const copied = fixture(name).replace(/^ +/gm, (spaces) => "\u00a0".repeat(spaces.length));
  expect(planned(name, copied).tasks).toEqual(planned(name).tasks);
});

test("a config's command keeps its no-break space", () => {
  const document = parseData("c.yaml", withNoBreaks("defaults:\n~~gate:~grep -q '1~000' out.txt\n~~timeout: 5~m\n"));
  expect(checkConfig(document)).toMatchObject({ config: { defaults: { gate: GATE } }, problems: [] });
});

test("a no-break space between a command's words gets a warning with its line", () => {
  const { tasks, warnings } = planned("p.yaml", withNoBreaks("tasks:\n  - id: a\n    gate: npm~test\n"));
  expect(tasks[0].gate).toBe("npm\u00a0test");
  expect(warnings).toContainEqual(expect.stringMatching(/^3: gate holds a no-break space/));
});
