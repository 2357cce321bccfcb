// A broken environment uses no attempt, and a config that was mended is not ignored in silence.
import fs from "node:fs";
import { expect, test } from "vitest";
import { World, rulesOf } from "../support/world.js";

const manifest = (test) => ({ "package.json": JSON.stringify({ scripts: { test } }) });
const work = (gate, more = {}) => ({ id: "a", run: "touch a", gate, ...more });

test.each([
  ["no-such-runner -q", {}, "no-such-runner"],
  ["npm test", manifest("vitest run"), "vitest"],
  ["./check.sh", {}, "./check.sh"],
])("a run whose only gate is `%s`, which cannot start, does not start", async (gate, files, name) => {
  const world = new World({ "README.md": "", ...files });
  const { exit, stderr } = await world.run([work(gate, { files: ["a"] })]);
  expect(exit, stderr).toBe(2);
  expect(stderr).toContain(`cannot start ${name} on the base`);
  expect(world.events()).toEqual([]);
});

test("a task may write its gate's program, or have setup install it", async () => {
  const world = new World({ ".gitignore": "node_modules\n", ...manifest("vitest"), "requirements.txt": "" });
  const setup =
    "mkdir -p node_modules/.bin; for one in $(cat requirements.txt); do cp /bin/true node_modules/.bin/$one; done";
  const { exit, stderr } = await world.run({
    setup,
    tasks: [
      { id: "write", run: "echo true >check.sh; chmod +x check.sh", files: ["check.sh"], gate: "./check.sh" },
      { id: "install", run: "echo vitest >requirements.txt", files: ["requirements.txt"], gate: "npm test" },
    ],
  });
  expect(exit, stderr).toBe(0);
});

test.each([
  ["a later step of the gate", { gate: "test -e a && no-such-runner" }, "no-such-runner"],
  ["a script", { gate: "bash check.sh" }, "rspec"],
  ["a hidden gate", { gate: "true", hidden_gate: "no-such-runner" }, "no-such-runner"],
])("a program that %s lacks stops the run, and the same work lands once it is there", async (_, gates, name) => {
  const world = new World({ "check.sh": "PATH=$OUT rspec\n" });
  const { exit, stderr } = await world.run([work("", gates)]);
  expect(exit, stderr).toBe(4);
  expect(stderr).toContain(`cannot start ${name}, with or without the change`);

  world.write({ [`../out/${name}`]: "#!/bin/sh\n" });
  fs.chmodSync(`${world.out}/${name}`, 0o755);
  world.env.PATH += `:${world.out}`;
  expect(await world.json("resume")).toMatchObject({ exit: 0, tasks: [{ attempts: 1, findings: [] }] });
  expect(world.events("phase.finished")).toHaveLength(1);
});

test("a change that makes the gate call a missing program is refused", async () => {
  const world = new World({ "build.sh": "true\n" });
  const { exit, tasks } = await world.run([
    work("bash build.sh", { run: "echo PATH=/nowhere rspec >build.sh", attempts: 1 }),
  ]);
  expect(exit).toBe(1);
  expect(rulesOf(tasks[0])).toContain("gate");
});

test("run, retry and resume say that the config has changed, until it is read again", async () => {
  const world = new World({ ".gitignore": "local.ini\n" });
  world.write({ "local.ini": "", "policy.js": 'export default { name: "mine", result() {} };' });
  world.config({ policies: ["./policy.js"] });
  await world.run([work("test -e local.ini", { attempts: 1 })]);
  world.config({ budget: { usd: 5 } });
  expect((await world.json("resume")).stderr).not.toContain("--reload");

  world.config({ copy: ["local.ini"] });
  for (const command of ["run plan.yaml", "retry a", "resume", "retry a"]) {
    expect((await world.json(...command.split(" "))).stderr).toMatch(/the config has changed \(copy\).* --reload/);
  }
  world.write({ "policy.js": 'export default { name: "mine", action() {} };' });
  expect((await world.json("run", "plan.yaml")).stderr).toContain("has changed (policies, copy)");
  await world.json("retry", "a");
  const { exit, stderr } = await world.json("resume", "--reload");
  expect([exit, stderr.includes("has changed")]).toEqual([0, false]);
});
