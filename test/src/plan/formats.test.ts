import { describe, expect, test } from "vitest";
import { decodeText } from "../../../src/documents/decode.js";
import { parseBundle, serialiseBundle } from "../../../src/plan/bundle.js";
import { formatNativeYaml } from "../../../src/plan/write.js";
import { PLAN_FILES, fixture, order, planned } from "../../support/plans.js";

const changed = (name, from, to, flags = {}) => planned(name, fixture(name).replace(from, to), flags);

describe("superpowers", () => {
  const plan = planned("superpowers.md");

  test("a failing test lands with its cure, in their files, behind the command that passes", () => {
    expect([plan.format, ...order(plan)]).toEqual(["superpowers", "1-2", "3 < 1-2"]);
    expect(plan.tasks).toMatchObject([
      {
        title: "Lend a book",
        files: ["test/loan.test.js", "src/loan.js", "src/index.js"],
        gate: "node --test test/loan.test.js",
        commit: "feat: lend a book",
      },
      { gate: "default", commit: "docs: describe loans" },
    ]);
    expect(plan.assumed.join("\n")).toContain(
      "3: `grep -c loan README.md || echo none` is no gate: it hides its own failure",
    );
  });

  test("the goal reaches every brief, and the order to another tool does not", () => {
    expect(plan.decisions).toEqual(["What the plan says around its tasks:\n**Goal:** Lend books from a shelf."]);
  });

  test("a task inside a code block is reported, and one behind an open block is an error", () => {
    expect(plan.warnings).toEqual([expect.stringMatching(/^29: .*Task 9.*inside a code block/)]);
    expect(planned("p.md", "### Task 1: a\n```js\nx\n### Task 2: b\n").errors).toEqual([
      expect.stringMatching(/^2: .*never closed.*line 4/),
    ]);
  });

  test("a block nested in one of the same length hides no task", () => {
    const text = "### Task 1: a\n```markdown\n```bash\nls\n```\n## Usage\n```\n### Task 2: b\n";
    expect(order(planned("p.md", text))).toEqual(["1", "2 < 1"]);
  });

  test("ticked steps are no done mark, but the task may then change nothing", () => {
    const { tasks, warnings } = planned("p.md", "### Task 1: a\n- [x] **Step 1: b**\n");
    expect([tasks[0].omitted, tasks[0].allow_empty, warnings]).toEqual([
      undefined,
      true,
      [expect.stringContaining("looks done")],
    ]);
  });
});

describe("spec-kit", () => {
  const plan = planned("spec-kit.md", undefined, { siblings: ["spec.md", "contracts/", "notes.md"] });

  test("small items are grouped by phase, and tests with what makes them pass", () => {
    expect([plan.format, ...order(plan)]).toEqual([
      "spec-kit",
      "T001-T003",
      "T004-T005a < T001-T003",
      "T006 < T004-T005a",
    ]);
    expect(plan.tasks[1]).toMatchObject({
      title: "User Story 1 - Lend a book",
      acceptance: ["A lent book is off the shelf", "Lending works"],
    });
    expect([plan.tasks[2].allow_empty, plan.warnings]).toEqual([true, []]);
  });

  test("the brief has the open items whole, names the others, and points at the spec", () => {
    const [{ objective, files }] = plan.tasks;
    expect(objective).toMatch(
      /with the house rules[^]*Already done.*\n- T001[^]*Skipped.*\n- T003[^]*hints.*\n- config\/lint\.json/,
    );
    expect(objective).toContain("specs/spec.md, specs/contracts/.");
    expect(files).toBeUndefined();
  });

  const big = (id, text = "") => `- [ ] ${id} work ${text}\n  - a\n  - b\n  - c\n`;

  test("parallel marks hold, unless prose says otherwise", () => {
    const text = big("T1") + big("T2 [P]") + big("T3 [P]") + big("T4 [P]") + big("T5");
    expect(order(planned("p.md", text))).toEqual(["T1", "T2 < T1", "T3 < T1", "T4 < T1", "T5 < T2 T3 T4"]);
    expect(order(planned("p.md", `${text}## Dependencies\n- T2 blocks T4\n`))[3]).toBe("T4 < T1 T2");
  });

  test("an item moves behind a later one that it depends on", () => {
    expect(order(planned("p.md", big("T1", "(depends on T2)") + big("T2")))).toEqual(["T2", "T1 < T2"]);
  });

  test("a done item between two open ones does not let them run at once", () => {
    expect(order(planned("p.md", big("T1") + big("T2").replace("[ ]", "[x]") + big("T3")))).toEqual(["T1", "T3 < T1"]);
  });

  test("a line without its box, a box without an id and a second use of an id are reported", () => {
    const { warnings } = planned("p.md", "- [ ] T1 a\n- [ ] T1 b\n- [ ] c\n- T2 d\n");
    expect(warnings.map((text) => text[0]).sort()).toEqual(["2", "3", "4"]);
  });
});

describe("Kiro and OpenSpec", () => {
  test("leaves are the work, (P) runs side by side and a checkpoint waits for a person", () => {
    const plan = planned("kiro.md");
    expect([plan.format, ...order(plan)]).toEqual(["kiro", "1.1-1.2", "2.1 < 1.1-1.2", "2.2 < 1.1-1.2", "3 < 2.1 2.2"]);
    expect(plan.tasks[3]).toMatchObject({ human_gate: true, allow_empty: true });
  });

  test("waves give the order, and what they omit follows what stands before it", () => {
    const waves = '\n```json\n{"waves": [{"tasks": ["1.1", "1.2"]}, {"tasks": ["2.2"]}, {"tasks": ["2.1"]}]}\n```\n';
    expect(order(changed("kiro.md", /$/, `\n## Graph${waves}`))).toEqual([
      "1.1-1.2",
      "2.2 < 1.1-1.2",
      "2.1 < 2.2 1.1-1.2",
      "3 < 2.1",
    ]);
  });

  test("ids of three levels and 2.10 keep the file's order", () => {
    const plan = planned("openspec.md");
    expect([plan.format, ...plan.tasks.map(({ items }) => items.map(({ id }) => id).join())]).toEqual([
      "openspec",
      "1.1,1.2.1,1.2.2",
      "2.9,2.10",
    ]);
    expect(plan.tasks[0].objective).toContain("also over holidays");
  });
});

describe("plain Markdown", () => {
  test("sections and labelled fields become the plan's and the tasks' fields", () => {
    const plan = planned("markdown.md", undefined, { agent: "gemini" });
    expect(plan).toMatchObject({
      format: "markdown",
      decisions: ["No database"],
      assumptions: ["Readers have cards"],
      validation: ["npm test"],
      warnings: [],
    });
    expect(plan.tasks).toMatchObject([
      {
        id: "T1",
        agent: "gemini",
        model: undefined,
        needs: [],
        files: ["src/shelf.js", "test/shelf.test.js"],
        acceptance: ["A stored book is found", "Twins are counted"],
        gate: "node --test test/shelf.test.js",
        stop_when: ["the card format is unclear"],
      },
      {
        id: "T2",
        agent: "codex",
        model: { exec: "small-1" },
        needs: ["T1"],
        files: ["src/loan.js"],
        gate: "default",
        acceptance: ["make sure that the loan shows"],
      },
    ]);
  });

  test.each(["Task 1", "1", "#1", "Store books", "`T1` (the shelf)", "t1."])("Blocked by: %s", (name) => {
    expect(changed("markdown.md", "Blocked by: T1", `Blocked by: ${name}`).tasks[1].needs).toEqual(["T1"]);
  });

  test("an unknown blocker is an error, and a misspelt label a warning", () => {
    expect(changed("markdown.md", "by: T1", "by: T9").errors).toEqual([expect.stringMatching(/^30: .*"T9"/)]);
    expect(changed("markdown.md", "Blocked by: T1", "Bloked by: T1").warnings).toEqual([
      expect.stringContaining('"blocked by"'),
    ]);
  });

  test("the plan's skills are every task's", () => {
    const { tasks } = planned(
      "p.md",
      "## Skills\n- `tdd`: always\n## one\nObjective: a\nSkills: sql, css\n## two\nObjective: b\n",
    );
    expect(tasks.map(({ id, skills }) => [id, skills])).toEqual([
      ["one", ["tdd", "sql", "css"]],
      ["two", ["tdd"]],
    ]);
  });
});

describe("JSON formats", () => {
  test("Ralph runs by priority, behind the commands among its quality gates", () => {
    const plan = planned("ralph.json", undefined, { gate: undefined });
    expect([plan.format, ...order(plan)]).toEqual(["ralph", "US-2", "US-3 < US-2"]);
    expect(plan.tasks[1]).toMatchObject({ gate: "npm test", objective: expect.stringContaining("six digits") });
    expect(plan.decisions).toContain("Follow the house style.");
  });

  test("Task Master keeps its dependencies, and leaves done subtasks out of the brief", () => {
    const plan = planned("task-master.json");
    expect([plan.format, ...order(plan)]).toEqual(["task-master", "2 < 1", "3 < 2"]);
    expect(plan.tasks.map(({ gate }) => gate).slice(1, 3)).toEqual(["default", "npm test -- fines"]);
    expect(plan.tasks[1].objective).toMatch(/Cards\n\nAlready done[^]*Four weeks/);
  });

  test("another tag is reported; a need for a cancelled task is refused, and one for a deferred task waits too", () => {
    expect(changed("task-master.json", "{", '{"next": {"tasks": [{"id": 1}]},').warnings).toEqual([
      expect.stringContaining('"next" has 1 task'),
    ]);
    expect(changed("task-master.json", "in-progress", "cancelled").errors).toEqual([
      expect.stringContaining('"3" needs "2", which is dropped'),
    ]);
    expect(order(changed("task-master.json", "in-progress", "deferred"))).toEqual([]);
  });

  test("steps keep their tools, paths and commands", () => {
    expect(planned("steps.json").tasks).toMatchObject([
      {
        tools: ["Read", "Write"],
        files: ["src/shelf.js"],
        commands: ["make shelf"],
        gate: "make check",
        objective: expect.stringContaining("rests on it"),
      },
      { needs: ["S1"], gate: "default", acceptance: ["Look at the shelf."] },
    ]);
  });

  test("steps may have the plan's fields beside them, and objects for paths and checks", () => {
    const file_paths = [
      { path: "a.js", action: "create" },
      { path: "b.js", action: "read" },
    ];
    const validation_protocol = [{ command: "make red", expected: "fails" }, { command: "make lint" }];
    const steps = [{ id: "a", description: "a", file_paths, validation_protocol }];
    expect(
      planned("p.json", JSON.stringify({ decisions: "No database", validation: ["make all"], steps })),
    ).toMatchObject({
      decisions: ["No database"],
      validation: ["make all"],
      tasks: [{ files: ["a.js"], gate: "make lint" }],
    });
  });

  test("a native plan with another tool's field is told so, and not read as that tool's", () => {
    expect(planned("p.json", '{"tasks": [{"id": "a", "gate": "true", "dependencies": []}]}').errors).toEqual([
      expect.stringContaining('"needs"'),
    ]);
  });
});

describe("folders", () => {
  test("a GSD phase runs its plans by wave, and stops at a checkpoint", () => {
    const plan = planned("gsd");
    expect([plan.format, ...order(plan)]).toEqual(["gsd", "01-01.1", "01-01.2 < 01-01.1", "01-02.1 < 01-01.2"]);
    expect(plan.tasks).toMatchObject([
      {
        title: "Store books",
        files: ["src/shelf.js"],
        gate: "npm run build && npm test",
        acceptance: ["A stored book is found"],
      },
      { title: "Checkpoint: The shelf", human_gate: true },
      { files: ["src/loan.js"], gate: "default" },
    ]);
  });

  test("a GSD plan with its summary is done", () => {
    expect(order(planned("gsd", undefined, { siblings: ["01-01-SUMMARY.md"] }))).toEqual(["01-02.1"]);
  });

  test("only a tree's leaves run, and none under a dropped plan", () => {
    const plan = planned("tree");
    expect([plan.format, ...order(plan), ...plan.errors]).toEqual(["plan-tree", "00_shelf", "01_loans < 00_shelf"]);
    expect(plan.tasks).toMatchObject([
      { gate: "make check" },
      { gate: "default" },
      { dropped: "02_cafe is dropped: no room" },
    ]);
  });

  test.each(["shelf", "00", "00_shelf_plan.md", "00_s"])("--only %s picks that leaf", (name) => {
    expect(order(planned("tree", undefined, { only: [name] }))).toEqual(["00_shelf"]);
  });

  test.each([
    ["[00]", "[07]", /depends_on names "07"/],
    ["[00]", "[coffee]", /needs "020_coffee", which is dropped/],
    [/1\. Do it\.|- A lent.*/g, "【待定】", /still mostly to be decided/],
  ])("a leaf with %s as %s is refused", (from, to, message) => {
    const { files } = parseBundle(fixture("tree"));
    files["01_loans_plan.md"] = files["01_loans_plan.md"].replace(from, to);
    expect(planned("tree", serialiseBundle({ files })).errors).toEqual([expect.stringMatching(message)]);
  });
});

test.each([...PLAN_FILES, "gsd", "tree"])("%s reads the same from its native form", (name) => {
  const plan = planned(name);
  const essentials = ({ tasks, decisions, validation }) => [
    tasks.map((task) => ({ ...task, items: [] })),
    decisions,
    validation,
  ];
  expect(essentials(planned("native.yaml", formatNativeYaml(plan.resolved)))).toEqual(essentials(plan));
});

test.each(PLAN_FILES)("%s reads the same when it is copied from a chat, with a fence and no-break spaces", (name) => {
  const copied = decodeText(name, Buffer.from(`\`\`\`\`\n${fixture(name).replaceAll(": ", ":\u00a0")}\`\`\`\`\n`));
  // Those inside code stay as they are.
  expect(JSON.stringify(planned(name, copied).tasks).replaceAll("\u00a0", " ")).toBe(
    JSON.stringify(planned(name).tasks),
  );
});

test("a native plan's keys and keywords may be in any letter case", () => {
  expect(planned("p.yaml", "Tasks:\n  - ID: a\n    Mode: Strict\n").tasks).toMatchObject([{ id: "a", mode: "strict" }]);
});

test("a heading among the tasks is one if it has a field, and is reported if it has none", () => {
  const plan = planned("p.md", "## Store\nObjective: a\n## Think\nOnly prose.\n## Lend\nFiles: b.js\n");
  expect([plan.tasks.map(({ title }) => title), plan.warnings]).toEqual([
    ["Store", "Lend"],
    [expect.stringMatching(/^3: "Think"/)],
  ]);
});

test("a test that must fail waits, past other tests, for its fix", () => {
  const text =
    "- [ ] 1. Write a bug test\n  - It MUST FAIL now\n- [ ] 2. Write guard tests\n- [ ] 3. Fix it\n- [ ] 4. Tidy\n";
  expect(order(planned("p.md", text))).toEqual(["1-3", "4 < 1-3"]);
});

test.each([
  ["p.md", "### T1: Store\n- Objective: Keep.\n- **Hidden gate:** `node unseen.js`\n"],
  ["p.json", '{ "steps": [{ "id": "T1", "description": "Keep.", "hidden_gate": "node unseen.js" }] }'],
  ["p.json", '{ "userStories": [{ "id": "T1", "title": "Keep", "hiddenGate": "node unseen.js" }] }'],
])("a hidden gate that would be text in a brief is refused: %s %j", (file, text) => {
  expect(planned(file, text).errors).toEqual([expect.stringContaining("T1 names a hidden gate")]);
});

test("colour codes, which hide a label, are reported", () => {
  const { warnings } = planned("p.md", "## Store\nObjective: a\n\n\u001b[1mFiles:\u001b[0m a.js\n");
  expect(warnings).toEqual([expect.stringMatching(/^4: .*colour codes/)]);
});
