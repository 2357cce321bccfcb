// What `amend` and `sync` make of a plan that has changed, or moved, since its run.
import fs from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import { World } from "../support/world.js";

const touch = (id, more = {}) => ({
  id,
  run: `echo ${id} > ${id}.txt`,
  gate: `test -f ${id}.txt`,
  attempts: 1,
  ...more,
});
const read = (...parts) => fs.readFileSync(path.join(...parts), "utf8");

test("an item that joins a done task is run, and those that have landed are not run again", async () => {
  const world = new World().config({ defaults: { mode: "direct" } }).agent(async ({ write, report }) => {
    await write(`${process.hrtime.bigint()}.txt`, "done\n");
    report();
  });
  const list = (...ids) =>
    world.write({ "tasks.md": `## Phase 1: Setup\n\n${ids.map((id) => `- [ ] T00${id} Make part ${id}\n`).join("")}` });
  const amended = async (...ids) => {
    list(...ids);
    expect((await world.cli("amend", "tasks.md")).stdout).not.toContain("stays done");
    expect((await world.json("resume")).exit).toBe(0);
    return world.briefs().map(({ prompt }) => /do not do them again: (.*)/.exec(prompt)?.[1].match(/T\d+/g).join());
  };
  list(1, 2);
  await world.cli("run", "tasks.md", "--gate", "true");
  expect(await amended(1, 9, 2)).toEqual([undefined, "T001,T002"]);
  expect(await amended(1, 9, 2, 3)).toEqual([undefined, "T001,T002", "T001,T009,T002"]);
  expect(await amended(9, 2, 3)).toHaveLength(3);
});

test("amend goes to its file's own run, though another is later", async () => {
  const world = new World();
  await world.run([touch("a")]);
  world.write({ "other.json": JSON.stringify({ tasks: [touch("z")] }) });
  await world.cli("run", "other.json");
  world.plan([touch("a"), touch("b")]);
  expect(await world.json("amend", "plan.yaml")).toMatchObject({ run: "r1", changes: [{ task: "b", kind: "ADDED" }] });
});

test("a landed task that is reopened and fails still fails the final validation, and sync names its stale mark", async () => {
  const world = new World();
  await world.run([touch("a")]);
  await world.cli("sync");
  world.plan([touch("a", { gate: "false", done: true })]);
  await world.cli("amend", "plan.yaml");
  expect((await world.cli("resume")).stdout).toContain("0 of 1 task done, validation failed");
  expect(await world.json("sync")).toMatchObject({ files: [], stale: ["a"] });
});

test("sync writes no mark that a YAML anchor would hand to another task", async () => {
  const plan = 'tasks:\n  - &a\n    id: a\n    run: touch a\n    gate: "true"\n  - { <<: *a, id: b, gate: "false" }\n';
  const world = new World({ "plan.yaml": plan });
  await world.cli("run", "plan.yaml");
  expect([(await world.cli("sync")).exitCode, read(world.repo, "plan.yaml")]).toEqual([2, plan]);
});

test("a copy of the repository resumes the run and marks its own plan", async () => {
  const world = new World();
  await world.run([touch("a")]);
  const copy = path.join(world.folder, "copy");
  fs.cpSync(world.repo, copy, { recursive: true });
  expect(await world.json("-C", copy, "run", "plan.yaml")).toMatchObject({ exit: 0, run: "r1" });
  await world.cli("-C", copy, "sync");
  expect([copy, world.repo].map((root) => read(root, "plan.yaml").includes("done: true"))).toEqual([true, false]);
});

test("a failed repair does not count once an amendment lets the validation pass", async () => {
  const world = new World().config({ defaults: { mode: "direct", attempts: 1 } }).agent(({ report }) => report());
  await world.run({ validation: ["false"], tasks: [touch("a")] });
  world.plan({ validation: ["true"], tasks: [touch("a")] });
  await world.cli("amend", "plan.yaml");
  expect((await world.cli("resume")).stdout).toMatch(/done: 1 of 1 task done[^]*repair +failed/);
});
