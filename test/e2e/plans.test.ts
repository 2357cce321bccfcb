import fs from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import { FIXTURES } from "../support/plans.js";
import { ROOT } from "../support/programs.js";
import { World } from "../support/world.js";

const LIST =
  "\ufeff## 1. Loans\r\n\r\n* [ ] 1.1 Lend\r\n* [X] 1.2 Return\r\n\r\n## 2. Fines\r\n\r\n* [ ] 2.1 Charge  \r\n";

/** A world whose scripted agent writes one file, named after its task. */
function writing(files?) {
  return new World(files).config({ defaults: { mode: "direct" } }).agent(async ({ brief, write, report }) => {
    await write(`${brief.task.id}.txt`, "done\n");
    report(brief.task.id === "shelf" ? { amendment: { reason: "It was left open.", provides: ["shelve(book)"] } } : {});
  });
}

const read = (world, file) => fs.readFileSync(path.join(world.repo, file), "utf8");

test("a plan without gates is refused with the repository's test command, and `plan` shows what would run", async () => {
  const world = writing({ "package.json": '{"scripts": {"test": "node --test"}}', "change/tasks.md": LIST });
  const refusal = await world.cli("run", "change");
  expect([refusal.exitCode, refusal.stderr]).toEqual([2, expect.stringContaining('--gate "npm test"')]);
  const { stdout } = await world.cli("plan", "change", "--gate", "npm test");
  expect(stdout).toMatch(
    /^change: 2 tasks, openspec format[^]*Wave 2\n.*2\.1: Charge\n.*1\.1-1\.2\n.*scope.*\n.*npm test[^]*Assumptions[^]*--gate 'npm test'/,
  );
});

test("sync ticks what is done and no other byte, and the run goes on with the new text", async () => {
  const world = writing({ "change/tasks.md": LIST, "change/design.md": "# Design\n" });
  const run = ["run", "change/tasks.md", "--gate", "true", "--only", "1"];
  expect(await world.json(...run)).toMatchObject({ exit: 0 });
  expect(world.briefs()[0].prompt).toContain("change/design.md");
  expect(read(world, "change/tasks.md")).toBe(LIST);

  expect(await world.json("sync")).toMatchObject({ exit: 0, files: ["change/tasks.md"], done: ["1.1-1.2"] });
  expect(read(world, "change/tasks.md")).toBe(LIST.replace("[ ] 1.1", "[x] 1.1"));
  expect(await world.json("sync")).toMatchObject({ exit: 0, files: [] });
  expect(await world.json("amend", "change/tasks.md")).toMatchObject({ exit: 0, changes: [] });
  expect(await world.json(...run)).toMatchObject({ exit: 0 });
  expect(world.briefs()).toHaveLength(1);

  world.write({ "change/tasks.md": `${LIST}\r\nA note.` });
  expect(await world.json("sync")).toMatchObject({ exit: 2, stderr: expect.stringContaining("countersign amend") });
  expect(read(world, "change/tasks.md")).toBe(`${LIST}\r\nA note.`);
});

test("a leaf's file runs that leaf, and sync keeps its front matter and its history", async () => {
  const world = writing();
  fs.cpSync(path.join(FIXTURES, "tree"), path.join(world.repo, "plans"), { recursive: true });
  const leaf = "plans/00_shelf_plan.md";
  const before = read(world, leaf).replace("`make check`", "`test -f 00_shelf.txt`");
  world.write({ [leaf]: before });
  expect(await world.json("run", leaf, "--id", "r1")).toMatchObject({ exit: 0 });
  expect([world.subjects(), (await world.json("sync")).files]).toEqual([["Store books"], [leaf]]);
  const [, today] = /updated: (.*)/.exec(read(world, leaf));
  expect(Math.abs(Date.parse(today) - Date.now())).toBeLessThan(2 * 86_400_000);
  expect(read(world, leaf)).toBe(
    `${before.replace("pending", "done").replace("first-try", "first-try\n  - r1").replace("2020-01-01", today)}\n## Revision History\n\n- ${today}, countersign run r1: exec_status is done.\n`,
  );
});

test("sync writes an accepted amendment into a native plan, beside the done mark", async () => {
  const plan = "tasks:\n  - id: shelf # the first\n    gate: test -f shelf.txt\n";
  const world = writing({ "plan.yaml": plan });
  expect(await world.json("run", "plan.yaml")).toMatchObject({ exit: 0 });
  expect(await world.json("sync")).toMatchObject({ done: ["shelf"], amended: ["shelf"] });
  expect(read(world, "plan.yaml")).toBe(`${plan}    provides: ["shelve(book)"]\n    done: true\n`);
  expect(await world.json("sync")).toMatchObject({ exit: 0, files: [] });
});

test("a missing input and an undecided task are refused together, and --allow-tbd is recorded", async () => {
  const world = new World();
  const tasks = [{ id: "a", objective: "[TBD]", inputs: ["data/*.csv"], run: "touch a", gate: "true" }];
  expect(await world.run(tasks)).toMatchObject({
    exit: 2,
    stderr: expect.stringMatching(/(?=[^]*data\/\*\.csv)(?=[^]*--allow-tbd)/),
  });
  world.write({ "data/train.csv": "" });
  expect(await world.run(tasks, "--allow-tbd")).toMatchObject({
    exit: 0,
    assumptions: [expect.stringContaining("--allow-tbd")],
  });
});

test("the JSON Schemas name the fields and refuse others", () => {
  const [plan, config] = ["plan", "config"].map((name) =>
    JSON.parse(fs.readFileSync(path.join(ROOT, `dist/schemas/${name}.json`), "utf8")),
  );
  expect(plan.properties.tasks.anyOf[0].items).toMatchObject({
    required: ["id"],
    additionalProperties: false,
    properties: { mode: { enum: ["amend", "strict", "direct"] } },
  });
  expect(config).toMatchObject({ additionalProperties: false, properties: { concurrency: { type: "integer" } } });
});
