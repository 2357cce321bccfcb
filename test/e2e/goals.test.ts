import fs from "node:fs";
import { expect, test } from "vitest";
import { parse } from "yaml";
import { World } from "../support/world.js";

const PACKAGE = { "package.json": JSON.stringify({ scripts: { test: "node --test" } }) };

test("do offers the project's gate, runs a file as one task within its proposal, and resumes that run", async () => {
  const world = new World(PACKAGE).agent(async ({ brief, propose, write, report, fs }) => {
    if (brief.phase === "propose") return propose("note.txt");
    await write("note.txt", "hello\n");
    if (brief.attempt === 1) fs.writeFileSync("stray.txt", "");
    report();
  });
  world.write({ "goal.md": "\ufeff---\r\nby: me\r\n---\r\n# Wrïte a note\r\n\r\nIt says hello.\r\n" });
  const refusals = await Promise.all([["goal.md"], ["gaol.md"], ["41"], []].map((args) => world.json("do", ...args)));
  expect(refusals).toMatchObject(
    [/never guessed[^]*--gate 'npm test'/, /no such file/, /--issue 41/, /Give a goal/].map((pattern) => ({
      exit: 2,
      error: expect.stringMatching(pattern),
    })),
  );

  const done = await world.json("do", "goal.md", "--gate", "test -s note.txt");
  expect(done).toMatchObject({
    exit: 0,
    run: "write-a-note",
    tasks: [{ attempts: 2, findings: expect.arrayContaining([expect.objectContaining({ rule: "scope" })]) }],
  });
  expect(world.subjects(done.run)).toEqual(["Wrïte a note"]);
  expect(world.briefs()[0].prompt).toContain("It says hello.");
  expect(await world.json("do", "goal.md", "--gate", "test -s note.txt")).toMatchObject({
    run: done.run,
    seq: done.seq,
  });

  const listGoals = () => fs.readdirSync(`${world.repo}/.git/countersign/goals`);
  await world.cli("clean");
  expect(listGoals()).toHaveLength(1);
  await world.cli("clean", "--run", done.run, "--force");
  expect(listGoals()).toEqual([]);
});

test("do with a corrected gate starts a new run", async () => {
  const world = new World().agent(async ({ brief, propose, write, report }) => {
    if (brief.phase === "propose") return propose("note.txt");
    await write("note.txt", "hello\n");
    report();
  });
  const mistyped = await world.json("do", "Write a note", "--gate", "test -s nite.txt");
  const corrected = await world.json("do", "Write a note", "--gate", "test -s note.txt");
  expect([mistyped.exit, corrected.exit]).toEqual([1, 0]);
  expect(corrected.run).not.toBe(mistyped.run);
});

test("draft lets its agent only read, sends problems back, and grants no waiver", async () => {
  const world = new World().agent(async ({ brief, call, bash, end }) => {
    const calls = [
      await call({ tool: "Read", file_path: "README.md" }),
      await bash(brief.task.gate),
      await call({ tool: "Read", file_path: "../x" }),
    ];
    const task = {
      id: "a",
      objective: calls.map(({ allow }) => allow).join(),
      files: ["a.txt"],
      acceptance: ["It exists."],
      changes_tests: true,
    };
    const isSound = brief.round > 1 && brief.task.objective !== "Hopeless";
    end({ type: "plan", plan: { tasks: [isSound ? task : { ...task, needs: ["ghost"], gate: "echo mine" }] } });
  });
  const flags = ["--gate", "touch $OUT/ran", "--setup", "touch $OUT/ran", "--write"];
  const { exitCode, stdout } = await world.cli("draft", "Write a note", ...flags, "plan.yaml");
  expect([exitCode, fs.existsSync(`${world.out}/ran`)]).toEqual([0, false]);
  expect(stdout).toContain('Task "a" asks to change or remove existing tests');
  expect(world.briefs()[1].prompt).toMatch(/Your last plan[^]*needs "ghost"[^]*sets gate/);
  expect(parse(fs.readFileSync(`${world.repo}/plan.yaml`, "utf8"))).toEqual({
    name: "Write a note",
    setup: "touch $OUT/ran",
    defaults: { gate: "touch $OUT/ran" },
    tasks: [{ id: "a", title: "a", objective: "true,false,false", files: ["a.txt"], acceptance: ["It exists."] }],
  });

  expect(await world.json("draft", "Hopeless", ...flags, "other.yaml")).toMatchObject({ exit: 1, file: null });
  expect([world.briefs().length, fs.existsSync(`${world.repo}/other.yaml`)]).toEqual([5, false]);
});
