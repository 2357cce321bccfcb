import { expect, test } from "vitest";
import { parse } from "yaml";
import { chooseReader } from "../../../src/plan/formats/index.js";
import { takeDraftedPlan } from "../../../src/plan/goals/drafted.js";
import { buildGoalFromIssue, buildGoalFromText } from "../../../src/plan/goals/goal.js";
import { Notes } from "../../../src/plan/import/item.js";
import { parseContent } from "../../../src/plan/parse-content.js";

test.each([
  ["Make mul multiply", "Make mul multiply"],
  ["<!-- 0e2a857e -->\n# Lend books", "Lend books"],
  ["\n- [ ] Parse dates\n- [ ] Print them", "Parse dates"],
  [`${"word ".repeat(30)}end`, `${"word ".repeat(14).trim()}…`],
])("the title of the goal %j", (text, title) => {
  expect(buildGoalFromText(text).title).toBe(title);
});

test("an issue loses the text that its page does not show, and keeps that in code", () => {
  const body = "A<!-- hidden\r\nlines --> `<!-- one -->`\r\n```html\r\n<!-- two -->\r\n```";
  const { text } = buildGoalFromIssue({ url: "", title: "T", body, open: true, comments: [] });
  expect(text).toBe("T\n\nA `<!-- one -->`\n```html\n<!-- two -->\n```");
});

const context = { goal: { title: "Goal", text: "Goal" }, guarded: ["countersign.config.yaml"], gate: "npm test" };
const task = { id: "a", title: "A", objective: "Do a.", files: ["a.js"], acceptance: ["It works."] };

test.each(["gate", "hidden_gate", "diagnostics", "run", "commands", "Gate", "agent", "skills", "commit", "done"])(
  "a drafted task's %s is left out, and is a flaw",
  (field) => {
    const { text, flaws } = takeDraftedPlan({ tasks: [{ ...task, [field]: "theirs" }] }, context);
    expect([parse(text).tasks, flaws]).toEqual([[task], [expect.stringContaining(field)]]);
  },
);

test("a draft sets nothing of the plan but its assumptions, and each waiver is a comment", () => {
  const commands = { setup: "theirs", validation: ["theirs"], kill_criteria: ["theirs"], defaults: { run: "theirs" } };
  const asking = {
    ...task,
    files: ["a.js", "./countersign.config.yaml"],
    mode: "direct\nrun: theirs",
    allow_empty: true,
  };
  const given = { ...commands, issue: "theirs", assumptions: ["UTC"], known_failures: ["x"], tasks: [asking] };
  const { text, waivers } = takeDraftedPlan(given, context);
  expect(parse(text)).toEqual({ name: "Goal", assumptions: ["UTC"], defaults: { gate: "npm test" }, tasks: [task] });
  expect(waivers.map(({ field }) => field)).toEqual(["known_failures", "mode", "allow_empty", "files"]);
  expect(text).toMatch(/^ +# allow_empty: true$/m);
});

const foreign = [{ id: 1, title: "A", status: "pending", testStrategy: "npm run theirs" }];

test.each([
  { tasks: { tasks: foreign } },
  { assumptions: foreign },
  { tasks: [foreign] },
  { tasks: [task], decisions: { tasks: foreign } },
])("the draft %j cannot pass for a plan of another format", (given) => {
  const { text } = takeDraftedPlan(given, context);
  expect(chooseReader(parseContent("p.yaml", text, new Notes()))).toBeUndefined();
});

test("a drafted id, which becomes a commit's trailer, closes no issue", () => {
  const tasks = [
    { ...task, id: "fixes #2", allow_empty: true },
    { ...task, needs: ["fixes #2"] },
  ];
  const [first, second] = parse(takeDraftedPlan({ tasks }, context).text).tasks;
  expect([first.id, second.needs]).toEqual(["fi\u2060xes #2", [first.id]]);
});
