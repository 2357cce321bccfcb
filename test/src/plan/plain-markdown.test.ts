import { describe, expect, test } from "vitest";
import { applyEdits } from "../../../src/documents/edits.js";
import { writeBack } from "../../../src/plan/write-back.js";
import { order, planned } from "../../support/plans.js";

const FIRST = "## Task 1: Shelve\nObjective: a\n\n";
const second = (body, heading = "Task 2: Lend") => planned("p.md", `${FIRST}## ${heading}\n${body}\n`);

describe("fields", () => {
  test.each([
    "> **Blocked by:** none\n> **Files:**\n> - `b.js`\n>\n> **Validation:** `make b`",
    "⛔ Blocked by: none\n- 📁 **Files:** `b.js`\n\n**✅ Validation:** `make b`",
    "| Owner | Blocked by | Files | Validation |\n|-|-|-|-|\n| Bo | none | `b.js` | `make b` |",
    "| Files | `b.js` |\n|-|-|\n| Blocked by | none |\n| Validation | `make b` |",
    "Blocked-by: none\nFiles to modify: b.js\nTest command: make b",
    "Objective: Lend.\n\n- Blocked by: none\n- Files: b.js\n- Validation: make b",
  ])("are read from %j", (body) => {
    const { tasks, warnings } = second(body);
    expect([tasks[1], warnings]).toMatchObject([{ needs: [], files: ["b.js"], gate: "make b" }, []]);
  });

  test.each([
    ["Acceptance:\n- It lends\n- Validation: `make b`", /^7: "validation" is read as part of the text/],
    ["| File | Why |\n|-|-|\n| a.js | x |\n| b.js | y |", /^5: the column "file"/],
    ["Smoke test: `make smoke`", /^5: .*Did you mean "validation"/],
    ["Prerequisites: Task 1", /^5: .*Did you mean "blocked by"/],
    ["Objective: b\n## Testing\n- `make test`", /^6: the commands under "Testing" are not run/],
  ])("%j is reported", (body, warning) => {
    expect(second(body).warnings).toEqual([expect.stringMatching(warning)]);
  });

  test("the entries of a list stay in it, whatever they start with", () => {
    const [, task] = second("Acceptance:\n- Status: done is shown\n- Model: has a title").tasks;
    expect(task).toMatchObject({ acceptance: ["Status: done is shown", "Model: has a title"], model: undefined });
  });

  test.each([
    ["fix: lend (closes #3)", "fix: lend (closes #3)"],
    ["`fix: lend` (one commit)", "fix: lend"],
  ])("Commit: %s", (value, message) => {
    expect(second(`Commit: ${value}`).tasks[1].commit).toBe(message);
  });

  test("a link names a blocker", () => {
    expect(second("Blocked by: [Shelve](#task-1-shelve)").tasks[1].needs).toEqual(["1"]);
  });
});

test.each([
  ["Task 2: Lend", "Status: ✅ Done (2030-01-31)", "done"],
  ["Task 2: Lend", "Status: merged in #4", "done"],
  ["Task 2: Lend", "- Status: done\n\nObjective: b", "done"],
  ["Task 2: Lend ✅", "", "done"],
  ["✅ Task 2: Lend", "", "done"],
  ["~~Task 2: Lend~~", "", "dropped"],
  ["Task 2: ~~Lend~~ (no need)", "", "dropped"],
  ["Task 2: ~~Sell~~ Lend", "", undefined],
  ["Task 2: Draw ✅ on return", "", undefined],
  ["Task 2: Lend", "Status: done (except the fines)", undefined],
  ["Task 2: Lend", "Status: 50% done", undefined],
  ["Task 2: Lend", "Status: Complete the shelf first", undefined],
  ["Task 2: Lend", "Objective: A returned loan has\n- Status: closed", undefined],
  ["Task 2: Lend", "| Status | Description |\n|-|-|\n| closed | returned |", undefined],
])("%s with %j is left out as %s", (heading, body, omitted) => {
  expect(second(body, heading).tasks[1].omitted).toBe(omitted);
});

test.each([
  ["Checkpoint: lending works", true],
  ["Final checkpoint", true],
  ["Checkpoint 2", true],
  ["Checkpoint files for the importer", false],
  ["Checkpoint-based resume", false],
])("%s waits for a person: %s", (title, waits) => {
  const plans = [second("", `Task 2: ${title}`), planned("p.md", `- [ ] 1. ${title}\n`)];
  expect(plans.map(({ tasks }) => tasks.at(-1).human_gate === true)).toEqual([waits, waits]);
});

describe("headings", () => {
  test.each([
    ["## 1. Shelve\nObjective: a\n## 2. Tidy\nProse.", 1],
    ["## Shelve\nObjective: a\n## Tidy\nProse.", 1],
    ["## Shelve\nObjective: a\n## Open questions\nProse.", 0],
    ["## Task 1: Shelve\nObjective: a\n## Rollout\nProse.", 0],
  ])("a last one without fields in %j gives %i warning", (text, count) => {
    expect(planned("p.md", text).warnings).toHaveLength(count);
  });

  test("a phase is no task, and its tasks wait for what blocks it", () => {
    const task = (id) => `### Task ${id}: t\nBlocked by: none\n`;
    const text = `## Phase 1: Base\n${task(1)}${task(2)}## Phase 2\nGoal: more\nBlocked by: Phase 1\n${task(3)}`;
    expect(order(planned("p.md", text))).toEqual(["1", "2", "3 < 1 2"]);
  });

  test("the plan's sections may have longer names", () => {
    const text = `## Assumptions and risks\n- Few books\n## Validation steps\n- \`make all\`\n${FIRST}`;
    expect(planned("p.md", text)).toMatchObject({ assumptions: ["Few books"], validation: ["make all"] });
  });
});

test.each([
  ["**Status:** ⬜ Not started (Bo)", "**Status:** done (Bo)"],
  ["Status: **todo**", "Status: **done**"],
  ["Status: open | Harness: opencode", "Status: done | Harness: opencode"],
  ["Status:", "Status: done"],
  ["### Status\npending", "### Status\ndone"],
  ["> Status: todo", "> Status: done"],
  ["| Files | Status |\n|-|-|\n| todo.js | todo |", "| Files | Status |\n|-|-|\n| todo.js | done |"],
  ["Status: waiting for Bo", "Status: done\nStatus: waiting for Bo"],
  ["Acceptance:\n- Status: pending", "Status: done\nAcceptance:\n- Status: pending"],
])("sync turns %j into %j", (before, after) => {
  const whole = (body) => `${FIRST}## Task 2: Lend\n${body}\n`;
  const outcomes = new Map([["2", { status: "done", commit: null, amended: {} } as const]]);
  const { edits } = writeBack(second(before).read, outcomes, { run: "r1", date: "2030-01-31" });
  expect(applyEdits(Buffer.from(whole(before)), edits.get("p.md")).toString()).toBe(whole(after));
  expect(second(after).tasks[1].omitted).toBe("done");
});
