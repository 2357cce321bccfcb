import { describe, expect, test } from "vitest";
import { applyEdits } from "../../../src/documents/edits.js";
import { readPlan } from "../../../src/plan/read.js";
import { writeBack } from "../../../src/plan/write-back.js";
import { fixture, order, planned } from "../../support/plans.js";

/** Lists a plan's items, with a tick before each that is done. */
function listItems(text, file = "p.md") {
  return planned(file, text).tasks.flatMap(({ items }) => items.map(({ title, done }) => (done ? `✓${title}` : title)));
}

function sync(file, text, id) {
  const outcomes = new Map([[id, { status: "done", commit: null, amended: {} } as const]]);
  const stamp = { run: "r1", date: "2030-01-31", time: "2030-01-31T12:00:00Z" };
  return applyEdits(Buffer.from(text), writeBack(planned(file, text).read, outcomes, stamp).edits.get(file)).toString();
}

describe("the general reader", () => {
  test.each([
    "## Step 1: Shelve\n## Step 2: Lend",
    "## Fase 0 — Shelve\n## Fase 1 — Lend",
    "# Plan\n## Vaihe 1. Shelve\n## Vaihe 2. Lend",
    "## 第一步：Shelve\n## 第二步：Lend",
    "## 1단계: Shelve\n## 2단계: Lend",
    "### 📚 **Part A: Shelve**\n### **Part B: Lend**",
    "# Plan\n## 1. Shelve\n## 2. Lend",
    "## Files to modify\n### 1. Shelve\n### 2. Lend",
    "## Steps\n**Step 1: Shelve**\nText.\n\n**Step 2: Lend**",
    "## Context\n1. Old\n2. Slow\n## Steps\n1. Shelve\n   1. Sort\n2. Lend\n## Verification\n1. Look\n2. Ask",
    "# Plan\n1) Shelve\n2) Lend",
    "## Current design\n### 1. Old\n### 2. Slow\n## Changes\n### 1. Shelve\n### 2. Lend",
    "## Options\n### Option 1: Buy\n### Option 2: Build\n## Implementation\n1. Shelve\n2. Lend",
    "## Phase 1: Base\n### Step 1: Shelve\n## Phase 2: More\n### Step 2: Lend",
    "## Story 1: Shelve\nAcceptance criteria:\n- [ ] It is kept\n## Story 2: Lend\n**Verify**\n- [ ] It is lent",
    "## Step 1: Shelve\n## Step 2: Lend\n## Test plan\n- [ ] 15 pages load",
    "## Phase 1: Shelve\n**Phase 1 Complete When**:\n- [ ] Kept\n## Phase 2: Lend\n**Complete when:**\n- [ ] Lent",
    "## Steps\n### Backend\n1. Shelve\n### Frontend\n2. Lend\n## Verification\n1. Look\n2. Ask",
    "## Implementation\n### Backend changes\n1. Shelve\n### Frontend\n1. Lend",
    "## ステップ１：Shelve\n## ステップ２：Lend",
    "# Plan\n## 1️⃣ Shelve\n## 2️⃣ Lend",
    "- [ ] Shelve\n  - [ ] Sort\n* [ ] Lend\n## Open questions\n- [ ] Fines?",
    "## Phase 1: Base\n- [ ] Shelve\n## Phase 2: More\n- [ ] Lend",
    "## Phase 1: Base\n## Phase 2: More\n### To-dos\n- [ ] Shelve\n- [ ] Lend",
    "---\ntodos: []\n---\n## Step 1: Shelve\n```\n## Step 3: Example\n```\n## Step 2: Lend",
  ])("finds the two tasks of %j", (text) => {
    expect(listItems(text)).toEqual(["Shelve", "Lend"]);
  });

  test("a numbered step may start with a word that also names a chapter", () => {
    expect(listItems("# Plan\n## 1. Design the table of loans\n## 2. Fix the shelf")).toHaveLength(2);
  });

  test.each([
    ["## Steps\n1. Shelve\n2. Lend\n## Cleanup\n1. Sweep\n2. Lock", '"1. Sweep" looks like a task'],
    ["## Step 1: Shelve\n## Step 2: Lend\n## Final step: Sweep", '"Final step: Sweep" looks like a task'],
    [
      "## Tasks\n| # | Task |\n| - | - |\n| 1 | Shelve |\n| 2 | Lend |\n\n- [ ] Tell Ann",
      '"| 1 | Shelve |" looks like a task',
    ],
  ])("warns of the work that it does not read in %j", (text, warning) => {
    expect(planned("p.md", text).warnings).toEqual([expect.stringContaining(warning)]);
  });

  test("a checklist that names the steps says which are done", () => {
    const text = "## Tasks\n### 1. Shelve\nA.\n### 2. Lend\nB.\n## Steps\n- [x] Task 1: Shelve\n- [ ] Task 2: Lend";
    expect(listItems(text)).toEqual(["✓Shelve", "Lend"]);
  });

  test("a phase without checkboxes is a task among the checkboxes of the others", () => {
    expect(listItems("## Phase 1: A\n- [x] a\n## Phase 2: B\nProse.\n## Phase 3: C\n- [ ] c")).toEqual([
      "✓a",
      "B",
      "c",
    ]);
  });

  test.each([
    ["Lend ✅", "", "done"],
    ["Lend (done)", "", "done"],
    ["Lend — COMPLETE", "", "done"],
    ["Lend", "**Status:** done", "done"],
    ["Lend", "- [x] a\n- [x] b", "done"],
    ["Lend (cancelled)", "", "dropped"],
    ["~~Lend~~", "", "dropped"],
    ["Mark a loan as done", "", undefined],
    ["Lend (not done)", "- [x] a\n- [ ] b", undefined],
  ])("the step %s with %j is left out as %s", (title, body, omitted) => {
    const text = `## Step 1: Shelve\n## Step 2: Sort\n## Step 3: ${title}\n${body}\n`;
    expect(planned("p.md", text).tasks[2].omitted).toBe(omitted);
  });

  test("each brief has the shared sections and its own step, and prose sets no gate and no scope", () => {
    const plan = planned("steps.md");
    expect([plan.format, ...order(plan), ...plan.warnings]).toEqual(["general", "1", "2 < 1", "3 < 2"]);
    expect(plan.tasks[1].objective).toMatch(/take books home[^]*npm test[^]*Your task[^]*four weeks/);
    expect(plan.tasks[1].objective).not.toContain("Ten cents");
    expect([plan.tasks[0].gate, plan.tasks[0].files]).toEqual(["default", undefined]);
    expect(plan.assumed).toContainEqual(expect.stringContaining("set no gate and no scope"));
  });

  test("an ExecPlan's work is its Progress, without the times", () => {
    const plan = planned("execplan.md");
    expect(listItems(fixture("execplan.md"))).toEqual([
      "✓Store books.",
      "Lend a book, and refuse a second loan.",
      "Charge fines.",
    ]);
    expect([plan.tasks[1].objective, plan.warnings]).toEqual([expect.stringContaining("Add `lend(book)`"), []]);
    expect(plan.assumed).toContain("These lines hold criteria or checks, and no tasks: 25");
  });

  test.each([
    ["## Step 1: a\n## Tidy up\n## Step 2: b", /^2: "Tidy up" looks like a task/],
    ["## Step 1: a\n## Step 2: b\n## Later\n- [ ] c", /^4: "- \[ \] c" looks like a task/],
    ["- [x] a\n  - [ ] b\n- [ ] c", /^1: .*open box on line 2/],
    ["## Step 1: a\n## Step 2: b\n```\n## Step 3: c", /^3: .*never closed/],
    ["## Notes\nHidden gate: `make secret`\n## Work\n- [ ] a", /names a hidden gate/],
  ])("%j is reported", (text, message) => {
    const { errors, warnings } = planned("p.md", text);
    expect([...errors, ...warnings]).toEqual([expect.stringMatching(message)]);
  });

  test.each([
    "# Ideas\nWe should lend books.",
    "# Design\n## 1. Overview\n## 2. Shelves\n## 3. Risks",
    "# Plan\n## Changes\nLend books.\n## Verification\n1. Look\n2. Ask",
    "# Plan\n## Risks that we have to weigh\n### 1. Speed\n### 2. Size",
    "# Plan\n## Success criteria\n- [ ] Books are lent",
    "# Library\n## Stack\n## Book table\n- description: text\n## Routes\n## Colours\n## Copy",
  ])("%j is refused, and pointed to do and draft", (text) => {
    expect(() => planned("my plan.md", text)).toThrow(/no tasks[^]*do 'my plan.md'[^]*draft 'my plan.md' --write/);
  });

  test("headings with fields keep their format, and so does a plan that a run has read", () => {
    const fielded = "## Step 1: a\nFiles: a.js\n## Step 2: b\nFiles: b.js\n";
    expect(planned("p.md", `${fielded}## Release\n- [ ] Tag\n- [ ] Tell`).format).toBe("markdown");
    const partly = `${fielded}## Step 3: c\n`;
    const formats = [undefined, "markdown", "native"].map(
      (stored) => readPlan("p.md", partly, undefined, stored).format,
    );
    expect(formats).toEqual(["general", "markdown", "general"]);
  });

  test("headings under Tasks are the tasks, unless ticked work would be done again", () => {
    const text = "## Tasks\n### Base\n- [ ] a\n### More\n- [ ] b\n";
    expect([listItems(text), listItems(text.replace("[ ]", "[x]"))]).toEqual([
      ["Base", "More"],
      ["✓a", "b"],
    ]);
  });

  test.each([
    ["- [ ] a\n  - [ ] b\n- [ ] c\n", "- [x] a\n  - [x] b\n- [ ] c\n"],
    ["## Step 1: a\n## Step 2: b\n", "## Step 1: a\n\n**Countersigned:** 2030-01-31, run r1\n## Step 2: b\n"],
    ["1. a\n2. b\n", "1. a\n   - **Countersigned:** 2030-01-31, run r1\n2. b\n"],
  ])("sync turns %j into %j", (before, after) => {
    expect(sync("p.md", before, "1")).toBe(after);
    expect(order(planned("p.md", after))).toEqual(["2"]);
  });
});

describe("Cursor", () => {
  const text = fixture("cursor.plan.md");

  test("only open todos run, after what they depend on, with the plan's text", () => {
    const plan = planned("cursor.plan.md");
    expect([plan.format, ...order(plan)]).toEqual(["cursor", "loan", "fines < loan"]);
    expect(plan.warnings).toEqual([expect.stringContaining("depends on cafe, which is skipped")]);
    expect(plan.tasks.at(-1).objective).toMatch(/take books home[^]*four weeks[^]*Your task\n\nCharge fines/);
  });

  test("a todo's text needs no quotes", () => {
    const loose = text.replace("Lend a book", "`lend`: see #12");
    expect(listItems(loose)).toContain("`lend`: see #12");
    expect(sync("p.md", loose, "loan")).toBe(loose.replace("in_progress", "completed"));
  });

  test("sync sets the status", () => {
    expect(sync("p.md", text, "loan")).toBe(text.replace("in_progress", "completed"));
  });

  test("todos that are not valid YAML are refused with their line", () => {
    expect(() => planned("p.md", text.replace("    status: completed", "\tstatus: completed"))).toThrow(
      /p.md:\d+: not valid YAML/,
    );
  });
});

describe("beads", () => {
  const text = fixture("beads.jsonl");

  test("an epic's children wait for what blocks it, and it waits for them", () => {
    const plan = planned("beads.jsonl");
    expect([plan.format, ...plan.errors, ...plan.warnings]).toEqual(["beads"]);
    expect(order(plan)).toEqual(["lib-s", "lib-e < lib-s lib-e.1", "lib-e.1 < lib-s", "lib-f < lib-e"]);
    expect(plan.tasks.slice(1, 3)).toMatchObject([
      { allow_empty: true },
      { acceptance: ["A lent book is off the shelf."], objective: expect.stringMatching(/books home[^]*four weeks/) },
    ]);
    expect(plan.tasks[2].objective).not.toContain("example.com");
  });

  test.each([
    ["deferred", [], 0],
    ["tombstone", ["lib-e < lib-e.1", "lib-e.1", "lib-f < lib-e"], 2],
  ])("a blocker that is %s", (status, expected, warnings) => {
    const plan = planned("p.jsonl", text.replace('"open","priority":0', `"${status}","priority":0`));
    expect([order(plan), plan.errors, plan.warnings.length]).toEqual([expected, [], warnings]);
  });

  test("sync closes an issue, and says when", () => {
    const before = text.split("\n");
    const time = "2030-01-31T12:00:00Z";
    const closed = { ...JSON.parse(before[1]), status: "closed", updated_at: time, closed_at: time };
    expect(sync("p.jsonl", text, "lib-e.1")).toBe(before.with(1, JSON.stringify(closed)).join("\n"));
  });

  test("a comment, a code fence or one list in place of the lines makes no difference", () => {
    const saved = [
      `// Exported\n${text}`,
      `\`\`\`jsonl\n${text}\`\`\`\n`,
      `[\n${text.trim().replaceAll("\n", ",\n")}\n]`,
    ];
    for (const one of saved) expect(order(planned("p.jsonl", one))).toEqual(order(planned("beads.jsonl")));
  });

  test("a broken line is refused with its number", () => {
    expect(() => planned("p.jsonl", `${text}\n<<<<<<< HEAD\n`)).toThrow(/p.jsonl:7: not valid JSON/);
  });
});

test("a Task Master tag may be a bare list", () => {
  const task = (id, dependencies) => ({ id, title: "Lend", status: "pending", dependencies });
  const text = JSON.stringify({ next: [task(1, [])], master: [task(1, []), task(2, [1])] });
  const plan = planned("p.json", text);
  expect([...order(plan), ...plan.warnings]).toEqual(["1", "2 < 1", expect.stringContaining('"next" has 1 task')]);
  expect(order(planned("p.json", sync("p.json", text, "1")))).toEqual(["2 < 1"]);
});
