import fs from "node:fs";
import path from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { listRuns } from "../../../services/operations/runs.js";
import { World } from "../../support/world.js";

async function createWorld() {
  const world = new World();
  await world.run([{ id: "a", run: "echo a >a", gate: "cat a", human_gate: true }]);
  const list = async () => (await listRuns({ cwd: world.repo })).view.runs;
  return { world, list, index: path.join(world.repo, ".git/countersign/index.json") };
}

test("a summary spares reading the log until the log grows or is edited", async () => {
  const { world, list } = await createWorld();
  const open = vi.spyOn(fs, "openSync");
  onTestFinished(() => open.mockRestore());
  const countReads = () => open.mock.calls.filter(([file]) => file === world.logFile()).length;
  const first = await list();
  expect(first).toMatchObject([{ run: "r1", status: "waiting" }]);
  expect(countReads()).toBeGreaterThan(0);
  open.mockClear();
  expect(await list()).toEqual(first);
  expect(countReads()).toBe(0);

  await world.cli("cancel");
  expect(await list()).toMatchObject([{ status: "cancelled" }]);
  fs.writeFileSync(world.logFile(), fs.readFileSync(world.logFile(), "utf8").replace("echo a", "echo b"));
  expect(await list()).toMatchObject([{ status: "damaged" }]);
});

test("an index that is missing, damaged or without summaries is rebuilt", async () => {
  const { list, index } = await createWorld();
  const expected = await list();
  const whole = fs.readFileSync(index, "utf8");
  const [{ id, plan, at, identity }] = JSON.parse(whole);
  const older = JSON.stringify([{ id, plan, at, identity }]);
  const damaged = [
    "",
    "{}",
    "[null]",
    whole.slice(0, 60),
    whole.replace('"waiting",', '"done",'),
    whole.replace('"at"', '"x"'),
  ];
  for (const text of [undefined, older, ...damaged]) {
    if (text === undefined) fs.rmSync(index);
    else fs.writeFileSync(index, text);
    expect(await list(), text).toEqual(expected);
    expect(fs.readFileSync(index, "utf8")).toBe(whole);
  }
});

test("processes that write the index at the same time lose no run", async () => {
  const { world, list } = await createWorld();
  const ids = ["r2", "r3", "r4", "r5"];
  await Promise.all(
    ids.map(async (id) => {
      await world.cli("fork", "--run", "r1", "--at", "1", "--id", id);
      expect((await world.json("runs")).runs.map(({ run }) => run)).toContain(id);
    }),
  );
  expect((await list()).map(({ run }) => run).sort()).toEqual(["r1", ...ids]);
});
