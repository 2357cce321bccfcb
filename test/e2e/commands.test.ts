import fs from "node:fs";
import { expect, test } from "vitest";
import { World, until } from "../support/world.js";

test("Ctrl-C stops the agent, and resume goes on from its work (I10)", async () => {
  const world = new World().agent(async ({ fs, sleep, write, report }) => {
    if (fs.existsSync("half")) return write("rest", "2\n").then(() => report());
    await write("half", "1\n");
    fs.writeFileSync(`${process.env.OUT}/started`, "");
    await sleep(60_000);
  });
  const child = world
    .plan([{ id: "a", mode: "direct", files: ["half", "rest"], gate: "cat half rest" }])
    .cli("run", "plan.yaml");
  await until(() => fs.existsSync(`${world.out}/started`));
  expect((await world.cli("resume")).exitCode).toBe(4);
  child.kill("SIGINT");
  expect((await child).exitCode).toBe(130);
  expect(await world.json("resume")).toMatchObject({ exit: 0, tasks: [{ status: "done", attempts: 1 }] });
});

test("an agent that cannot start halts the run; resume --reload takes the mended config", async () => {
  const world = new World().config({ agents: { scripted: { harness: "jsonl", command: ["no-such-program"] } } });
  const halted = await world.run([{ id: "a", mode: "direct", files: ["a"], gate: "cat a", attempts: 1 }]);
  expect(halted).toMatchObject({ exit: 4, stderr: expect.stringContaining("no-such-program") });
  world.agent(({ write, report }) => write("a", "").then(() => report()));
  expect(await world.json("resume")).toMatchObject({ exit: 4 });
  expect(await world.json("resume", "--reload")).toMatchObject({ exit: 0 });
});

test("status, replay, log, ledger, report and show are all read from the log (I2)", async () => {
  const world = new World();
  const bad = { id: "bad", run: "echo hello >b", gate: "echo $'\\e[2Jno good'; false", attempts: 1 };
  const { exit, stderr, ...state } = await world.run([{ id: "good", run: "touch a", gate: "true" }, bad]);
  expect([exit, stderr]).toEqual([1, expect.stringContaining("countersign show bad")]);
  fs.rmSync(world.logFile().replace("events.jsonl", "tasks.json"));
  expect(await world.json("status")).toMatchObject(state);
  expect(await world.json("-C", world.home, "replay", "--log", world.logFile())).toMatchObject(state);
  expect(await world.json("replay", "--until", "1")).toMatchObject({ status: "running", seq: 1 });
  expect((await world.cli("log", "--json")).stdout.split("\n").map((line) => JSON.parse(line))).toEqual(world.events());
  expect((await world.cli("ledger")).stdout).toMatch(/good.*landed/);
  expect((await world.cli("report")).stdout).toContain("countersign show bad");
  const { stdout } = await world.cli("show", "bad");
  expect(stdout).toMatch(/no good[^]*\+hello|\+hello[^]*no good/);
  expect(stdout).not.toContain("\x1b");
});

test("init offers the repository's commands, writes a plan that reads, and overwrites nothing", async () => {
  const world = new World({ "package.json": '{"scripts":{"test":"node --test"}}', "package-lock.json": "{}" });
  fs.rmSync(`${world.repo}/countersign.config.json`);
  expect((await world.cli("init")).exitCode).toBe(0);
  expect(fs.readFileSync(`${world.repo}/plan.yaml`, "utf8")).toMatch(/npm ci[^]*npm test/);
  expect((await world.json("plan", "plan.yaml")).tasks[0].gate).toBe("npm test");
  world.write({ "plan.yaml": "mine" });
  await world.cli("init");
  expect(fs.readFileSync(`${world.repo}/plan.yaml`, "utf8")).toBe("mine");
});

test("a bad plan is refused with every problem's line and cure, and no run is made", async () => {
  const world = new World();
  world.write({
    "plan.yaml": "tasks:\n  - id: a\n    run: x\n    gaet: y\n  - id: b\n    run: x\n    gate: y\n    needs: [c]\n",
  });
  const { exitCode, stderr } = await world.cli("run", "plan.yaml");
  expect(exitCode).toBe(2);
  expect(stderr).toMatch(/plan.yaml:4.*did you mean.*gate/i);
  expect(stderr).toMatch(/plan.yaml:8.*"c"/);
  expect(world.git("branch", "--list", "countersign/*")).toBe("");
});

test("a plan that changed since its run started is not resumed", async () => {
  const world = new World();
  await world.run([{ id: "a", run: "touch a", gate: "true" }]);
  expect(await world.run([{ id: "a", run: "touch b", gate: "true" }])).toMatchObject({
    exit: 2,
    stderr: expect.stringContaining("amend"),
  });
});
