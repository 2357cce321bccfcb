import { expect, test } from "vitest";
import { World, until, writeFiles } from "../support/world.js";

test("tail follows an agent, masked, and its words survive a crash, a cancel and an export (I12)", async () => {
  const world = new World().config({ secrets: ["DEPLOY"] }).agent(async ({ write, fs, sleep }) => {
    console.log(`\x1b[2Jreading with ${process.env.DEPLOY}`);
    await write("a.txt", "half done\n");
    while (!fs.existsSync(`${process.env.OUT}/go`)) await sleep(50);
    console.log("now the lexer");
    await sleep(600_000);
  });
  world.env.DEPLOY = "made-up-value-4711";
  world.plan([{ id: "a", mode: "direct", gate: "true" }]);
  const run = world.cli("run", "plan.yaml", "--id", "r1");
  await until(() => world.events("action.audited").length > 0);
  let seen = "";
  const tail = world.cli("tail", "a");
  tail.stdout.on("data", (chunk) => (seen += chunk));
  await until(() => seen.includes("allowed  Write a.txt"));
  expect(seen).toContain("said     reading with [masked DEPLOY]");
  expect((await world.cli("status")).stdout).toMatch(/^Run r1, running[^]*countersign tail a/);
  writeFiles(world.out, { go: "" });
  await until(() => seen.includes("now the lexer"));

  run.kill("SIGKILL");
  expect(await tail).toMatchObject({ exitCode: 0, stderr: expect.stringContaining("No process is driving") });
  expect((await world.cli("status")).stdout).toMatch(/^Run r1, not running[^]*a +stopped +while executing/);
  const resumed = world.cli("resume");
  await until(() => world.events("action.audited").length > 1);
  await world.cli("cancel");
  await resumed;
  expect((await world.cli("show", "a")).stdout).toMatch(/\+half done[^]*now the lexer[^]*reading with/);

  await world.cli("export", "../r1.tgz");
  const items = JSON.parse((await world.cli("tail", "a", "--json", "--log", "../r1.tgz")).stdout);
  expect(items.filter(({ kind }) => kind === "call")).toMatchObject([{ text: "Write a.txt" }, { text: "Edit a.txt" }]);
  expect(JSON.stringify(items)).not.toContain(world.env.DEPLOY);
});

test("show fits a failure on one screen, with its tests by name, and retry takes every failed task", async () => {
  const tests = `const { test } = require("node:test");
for (let n = 0; n < 60; n++) test("passes " + n, () => {});
test("was always red", () => { throw new Error("old"); });
test("rounds up", () => { throw new Error("got 149"); });`;
  const world = new World({ "a.test.js": tests });
  const { tasks } = await world.run({
    known_failures: ["was always red"],
    tasks: [
      { id: "red", run: "seq 500 | tee a.txt", gate: "node --test" },
      { id: "broken", run: "echo half > b.txt; seq 500; exit 3", gate: "true", attempts: 1 },
    ],
  });
  const [red, broken, full] = await Promise.all(
    [["red"], ["broken"], ["red", "--full"]].map(async (args) => (await world.cli("show", ...args)).stdout),
  );
  for (const text of [red, broken]) expect(text.split("\n").length).toBeLessThanOrEqual(40);
  expect(red).toMatch(
    /Attempt 2,[^]*1 failing test:\n +rounds up \(a.test.js\)\n +got 149[^]*Attempt 1: [^]*countersign retry red/,
  );
  expect(red).not.toContain("passes");
  expect(broken).toMatch(/exited 3[^]*\+half[^]* 500\n/);
  expect(full).toMatch(/Attempt 2,[^]*\+250\n[^]*passes 59[^]*Attempt 1,/);

  for (const words of ["", "red --all", "red broken --from HEAD", "red nope"])
    expect(await world.json("retry", ...words.split(" ").filter(Boolean)), words).toMatchObject({ exit: 2 });
  expect(await world.json("retry", "--all")).toMatchObject({ exit: 0 });
  expect(world.events("task.reopened").map(({ task }) => task)).toEqual(tasks.map(({ id }) => id));
  expect(await world.json("retry", "--all")).toMatchObject({
    exit: 2,
    stderr: expect.stringContaining("No task has failed"),
  });
});
