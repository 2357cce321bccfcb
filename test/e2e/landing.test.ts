import fs from "node:fs";
import { expect, test } from "vitest";
import { World, rulesOf } from "../support/world.js";

const touch = (id, more = {}) => ({ id, run: `echo ${id} >${id}`, gate: `test -e ${id}`, ...more });
const UNIQUE_NUMBERS = 'test -z "$(ls m | cut -d_ -f1 | uniq -d)"';
/** Holds a command until two tasks have come this far. */
const meet = (id) => `touch "$OUT/at-${id}"; until [ "$(ls "$OUT" | grep -c ^at-)" = 2 ]; do sleep 0.02; done`;

test("each commit is the gated tree and names its verdict; the user's side is untouched (I6, I9)", async () => {
  const world = new World();
  world.write({ "README.md": "stashed\n" });
  world.git("stash");
  world.write({ "README.md": "edited\n" });
  fs.writeFileSync(`${world.repo}/.git/hooks/reference-transaction`, '#!/bin/sh\ntouch "$OUT/hook"', { mode: 0o755 });
  const { exit, stderr, tasks } = await world.run([touch("b", { needs: ["a"], commit: "Add b" }), touch("a")]);

  expect([exit, ...world.subjects()]).toEqual([0, "a", "Add b"]);
  expect(stderr).toMatch(/uncommitted changes will not be in it: README.md/);
  expect(stderr).toMatch(/git merge .*countersign\/r1/);
  for (const { task, hash, data } of world.events("report.validated")) {
    const { commit } = tasks.find(({ id }) => id === task);
    expect(world.git("show", "-s", "--format=%T %(trailers:key=Countersign-Log,valueonly)", commit).trim()).toBe(
      `${data.evidence[0].tree} ${hash}`,
    );
  }
  expect(world.git("status", "--short", "-uno")).toBe(" M README.md");
  expect(world.git("stash", "list").split("\n")).toHaveLength(1);
  expect(fs.existsSync(`${world.out}/hook`)).toBe(false);
});

test("of two changes that fail together, one lands", async () => {
  const world = new World();
  const task = (id) => ({ id, run: `${meet(id)}; touch ${id}`, gate: "! (test -e a && test -e b)", attempts: 1 });
  const { tasks } = await world.run([task("a"), task("b")]);
  expect(tasks.map(({ status }) => status).sort()).toEqual(["done", "failed"]);
  expect(world.subjects()).toHaveLength(1);
});

test("a merge conflict uses up no attempt", async () => {
  const world = new World({ list: "start\n" });
  const task = (id) => ({ id, run: `${meet(id)}; echo ${id} >>list`, gate: "true", attempts: 1 });
  const { exit, tasks } = await world.run([task("a"), task("b")]);
  expect([exit, ...tasks.flatMap(rulesOf)]).toEqual([0, "conflict"]);
  expect(world.landed("list").split("\n").sort()).toEqual(["a", "b", "start"]);
});

test.each([
  ["a changelog", (id) => `echo ${id} >>CHANGELOG`, { gate: "true" }],
  ["the number of a migration", (id) => `touch m/$(ls m | wc -l)_${id}`, { gate: UNIQUE_NUMBERS }],
  ["what a hidden gate checks", (id) => `touch m/$(ls m | wc -l)_${id}`, { gate: "true", hidden_gate: UNIQUE_NUMBERS }],
])("tasks that clash over %s all land, and none is redone twice", async (_, command, gates) => {
  const world = new World({ CHANGELOG: "start\n", "m/0_start": "" });
  const tasks = [..."abcd"].map((id) => ({ id, run: command(id), ...gates, attempts: 1 }));
  const { exit, stderr } = await world.run(tasks);
  expect(exit, stderr).toBe(0);
  expect(world.subjects().sort()).toEqual([..."abcd"]);
  expect(world.events("task.dispatched")).toHaveLength(7);
});

test.each([
  ["in the same way, which also rules out a flake", "test ! -e b", 2],
  ["in another way", "ls; test ! -e b", 3],
])("a change has not clashed if it fails on its own base %s", async (_, gate, runs) => {
  const world = new World();
  const afterA = 'until [ -e "$OUT/gated" ]; do sleep 0.02; done';
  const { tasks } = await world.run([
    touch("a", { gate: 'touch "$OUT/gated"' }),
    { id: "b", run: `${afterA}; touch b`, gate: `echo >>"$OUT/runs"; ${gate}`, attempts: 1 },
  ]);
  expect(tasks.map(rulesOf)).toEqual([[], ["gate"]]);
  expect(fs.readFileSync(`${world.out}/runs`)).toHaveLength(runs);
});

test("a gate that fails once is run again, and called flaky", async () => {
  const gate = 'test -e "$OUT/ran" || { touch "$OUT/ran"; exit 1; }';
  const { exit, tasks } = await new World().run([touch("a", { gate })]);
  expect({ exit, ...tasks[0] }).toMatchObject({ exit: 0, attempts: 1, findings: [{ rule: "flaky" }] });
});

test("gate_concurrency bounds the gates, and tasks that run together have different slots", async () => {
  const world = new World().config({ gate_concurrency: 1 });
  const gate = 'mkdir "$OUT/gate"; sleep 0.3; rmdir "$OUT/gate"';
  const task = (id) => ({ id, run: `${meet(id)}; echo $COUNTERSIGN_SLOT >${id}`, gate });
  const { exit, tasks } = await world.run([task("a"), task("b")]);
  expect([exit, ...tasks.flatMap(({ findings }) => findings)]).toEqual([0]);
  expect(Number(world.landed("a"))).not.toBe(Number(world.landed("b")));
});

test("setup runs on the changed manifest before the gate", async () => {
  const world = new World({ ".gitignore": "installed\n", "requirements.txt": "old\n" });
  const tasks = [{ id: "a", run: "echo new >requirements.txt", gate: "grep new installed" }];
  expect(await world.run({ setup: "cp requirements.txt installed", tasks })).toMatchObject({ exit: 0 });
});

test("a shared gate that is red on the base stops the run, unless --allow-red", async () => {
  const world = new World();
  const plan = {
    defaults: { gate: "cat a" },
    tasks: [touch("a", { gate: undefined }), touch("b", { gate: undefined, needs: ["a"] })],
  };
  expect(await world.run(plan)).toMatchObject({ exit: 2, stderr: expect.stringContaining("--allow-red") });
  expect(await world.run(plan, "--allow-red")).toMatchObject({ exit: 0 });
});

test("repair mends what the final validation finds", async () => {
  const world = new World().agent(async ({ brief, propose, write, report }) => {
    if (brief.phase === "propose") return propose("a");
    await write("a", "a\n");
    report();
  });
  const result = await world.run([touch("a"), { id: "b", needs: ["a"], run: "rm a", gate: "true" }]);
  expect(result).toMatchObject({ exit: 0, validation: { status: "passed" } });
  expect(result.tasks.map(({ id }) => id)).toEqual(["a", "b", "repair"]);
});
