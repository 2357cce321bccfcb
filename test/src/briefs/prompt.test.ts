// Each brief is built as in a run: from the order that the orchestrator's state leads to.
import { expect, test } from "vitest";
import { buildOrder } from "../../../machines/orchestrator/orders.js";
import { owed } from "../../../machines/orchestrator/owed.js";
import { buildBrief } from "../../../src/briefs/brief.js";
import { listToldSections } from "../../../src/briefs/prompt.js";
import type { PhaseJob } from "../../../src/protocol/messages.js";
import { given } from "../../support/given.js";

const orderOf = (run) => buildOrder(run.state, owed(run.state)[0]) as PhaseJob;
const briefOf = (run, extras = {}) => buildBrief(orderOf(run), { resumed: false, closing: () => "Answer.", ...extras });

const EDIT = { tool: "Edit", file_path: "a.js", parameters: "Return early.", reasoning: "The loop is wrong." };
const STRAY = { tool: "Write", file_path: "b.js", parameters: "" };
const REFUSAL = { rule: "scope", severity: "deny", message: "b.js is outside.", action: 2 };

function propose(run, proposed_actions, findings = []) {
  run.when(run.phaseEnds("a", { kind: "proposal", proposal: { proposed_actions } }));
  run.when(run.reply("a", { kind: "proposal", findings }));
}

test("a fresh brief holds the refused proposal, and then what each approved edit was to be", () => {
  const run = given([{ id: "a" }]);
  propose(run, [EDIT, STRAY], [REFUSAL]);
  expect(briefOf(run).prompt).toMatch(/Why: The loop is wrong\.\n- Action 2: Write b\.js.*\(action 2\) b\.js is/s);
  propose(run, [EDIT]);
  expect(briefOf(run).prompt).toContain("Action 1: Edit a.js\n  Change: Return early.\n  Why: The loop is wrong.");
  expect(briefOf(run).prompt).not.toContain("b.js");
});

test("a conversation is told only what is new", () => {
  const run = given([{ id: "a", objective: "Mend the loop." }]);
  const [told, first] = [listToldSections(briefOf(run)), run.task("a").job];
  propose(run, [EDIT, STRAY], [REFUSAL]);
  expect(orderOf(run).follows).toBe(first);
  expect(briefOf(run, { told }).prompt).toMatch(/^## What the auditor refused.*b\.js is outside.*## Now: propose/s);
  propose(run, [EDIT]);
  const { prompt } = briefOf(run, { told, instructions: [{ path: "pkg/AGENTS.md", text: "Use tabs." }] });
  expect(prompt.match(/^#.*/gm)).toEqual(["## The repository's instructions: pkg/AGENTS.md", "## Now: execute"]);
});

test("the attempt after ISSUES starts afresh, with the failing output and the concerns", () => {
  const run = given([{ id: "a", mode: "direct" }]);
  const validation = { command: "npm test", output: "not ok 3 leap years" };
  const lists = { files_modified: [], files_created: [], concerns: ["The fixture may be wrong."] };
  const report = { status: "ISSUES", summary: "", validation, ...lists };
  run.when(run.phaseEnds("a", { kind: "report", report }, null));
  expect(orderOf(run)).toMatchObject({ attempt: 2, follows: undefined });
  expect(briefOf(run).prompt).toMatch(/Output: not ok 3 leap years\n- Its concern: The fixture may be wrong/);
});
