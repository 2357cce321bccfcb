import fs from "node:fs";
import { expect, test } from "vitest";
import { stringify } from "yaml";
import { World, rulesOf } from "../support/world.js";

const sets = (id, word, more = {}) => ({
  id,
  run: `echo ${word} > word`,
  files: ["word"],
  gate: "test -s word",
  ...more,
});

test("a fork at an approving event lands on its own branch, and goes on with another plan and config", async () => {
  const world = new World();
  await world.run([sets("a", "one"), sets("b", "two", { needs: ["a"] })], "--ledger", "ledger.md");
  const untouched = () => [
    fs.readFileSync(world.logFile()),
    world.git("rev-parse", "countersign/r1"),
    fs.readFileSync(`${world.repo}/ledger.md`),
  ];
  const before = untouched();
  world.write({
    "other.yaml": stringify({ tasks: [sets("a", "one"), sets("b", "$(cat made)", { needs: ["a"] })] }),
    "other.json": JSON.stringify({ setup: "echo three > made" }),
    ".git/info/exclude": "made\n",
  });

  const [{ seq }] = world.events("report.validated");
  expect(
    (await world.json("fork", "--id", "a2", "--at", `${seq}`, "--plan", "other.yaml", "--config", "other.json")).exit,
  ).toBe(0);
  expect(await world.json("resume")).toMatchObject({ exit: 0, run: "a2" });
  expect([world.landed("word", "a2"), world.subjects("a2")]).toEqual(["three", ["a", "b"]]);
  expect((await world.json("verify")).problems).toEqual([]);
  expect(untouched()).toEqual(before);
});

test("an approval lapses in a fork (I4)", async () => {
  const world = new World();
  await world.run([sets("a", "one", { human_gate: true })]);
  const { seq } = await world.json("approve", "a");
  await world.cli("fork", "--id", "r2", "--at", `${seq}`);
  expect((await world.json("resume")).exit).toBe(3);
  expect((await world.cli("ledger")).stdout).toContain("attempt 1 is ready to start");
});

test("the report of a fork that nothing runs calls no task running", async () => {
  const world = new World({ word: "zero\n" });
  await world.run([sets("a", "one")]);
  await world.cli("fork", "--id", "r2", "--at", "2");
  expect((await world.cli("report")).stdout).toMatch(/^Not running[^]*\n {2}a.* — stopped/);
});

test("a fork onto a new base carries changes to the same lines in order, and a conflict can be mended by hand", async () => {
  const world = new World({ word: "zero\n", other: "zero\n" });
  const other = { id: "c", run: "echo mine > other", gate: "test -s other" };
  await world.run([sets("last", "two", { needs: ["first"] }), sets("first", "one"), other], "-j", "1");
  world.commit({ other: "theirs\n" }, "Move on");

  await world.cli("fork", "--id", "r2", "--onto", "main");
  const { exit, tasks } = await world.json("resume");
  expect([exit, world.subjects("r2"), world.landed("word", "r2"), rulesOf(tasks[2])]).toEqual([
    1,
    ["first", "last"],
    "two",
    ["conflict"],
  ]);

  world.git("switch", "-qc", "fix", "countersign/r2");
  world.commit({ other: "both\n" }, "By hand");
  await world.cli("retry", "c", "--from", "fix");
  expect([(await world.json("resume")).exit, world.landed("other", "r2")]).toEqual([0, "both"]);
  expect(world.events("phase.finished", "r2")).toEqual([]);
});
