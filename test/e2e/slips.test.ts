// Slips that would otherwise pass unnoticed, or end in a confusing error.
import path from "node:path";
import { expect, test } from "vitest";
import { World } from "../support/world.js";

const TASK = { id: "a", run: "touch a", gate: "test -f a" };

test.each([
  [{ files: "a.js, b.js" }, 2, "Write a list: [a.js, b.js]"],
  [{ files: "src/{a, b}.js" }, 0, ""],
  [{ files: ["src\\a.js"] }, 0, "Write paths with /"],
  [{ gate: "# To do" }, 2, "has no gate"],
])("a task with %j exits %i", async (fields, exitCode, message) => {
  const world = new World();
  world.plan([{ ...TASK, ...fields }]);
  expect(await world.cli("plan", "plan.yaml")).toMatchObject({ exitCode, stderr: expect.stringContaining(message) });
});

test("a config may print without spoiling --json, and may not be a function", async () => {
  const world = new World({
    "loud.mjs": 'console.log("hello"); export default {};',
    "lazy.mjs": "export default () => 1;",
  });
  world.plan([TASK]);
  expect(await world.json("plan", "plan.yaml", "--config", "loud.mjs")).toMatchObject({ exit: 0, format: "native" });
  expect((await world.cli("plan", "plan.yaml", "--config", "lazy.mjs")).stderr).toContain("exports a function");
});

test("a plan that is written to a .json file reads back", async () => {
  const world = new World();
  world.plan([TASK]);
  await world.cli("plan", "plan.yaml", "--write", "copy.json");
  expect(await world.json("plan", "copy.json")).toMatchObject({ exit: 0, tasks: [TASK] });
});

test("a commit's text survives another i18n.commitEncoding", async () => {
  const world = new World();
  world.git("config", "i18n.commitEncoding", "ISO-8859-1");
  await world.run([{ ...TASK, title: "Café" }]);
  expect(world.git("log", "-1", "--encoding=UTF-8", "--format=%s", "countersign/r1")).toBe("Café");
});

test("a partial clone is told how to fetch what it lacks, and then runs", async () => {
  const world = new World({ "deep/far.txt": "far\n", "plan.json": JSON.stringify({ tasks: [TASK] }) });
  const clone = path.join(world.folder, "clone");
  world.git("config", "uploadpack.allowFilter", "true");
  world.git("clone", "-q", "--filter=blob:none", "--sparse", `file://${world.repo}`, clone);
  const { exitCode, stderr } = await world.cli("-C", clone, "run", "plan.json");
  expect([exitCode, stderr]).toEqual([2, expect.stringContaining("lacks 1 object")]);
  world.git("-C", clone, "-c", `alias.cure=!${stderr.split("with: ")[1]}`, "cure");
  expect((await world.cli("-C", clone, "run", "plan.json")).exitCode).toBe(0);
});
