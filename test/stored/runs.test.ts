// Runs that release 0.1.0 left in a repository open and resume in every later release (I13). See README.md.
import fs from "node:fs";
import path from "node:path";
import { execaSync } from "execa";
import { expect, test } from "vitest";
import { World, rulesOf } from "../support/world.js";

const stored = (file) => path.join(import.meta.dirname, "v1/runs", file);

/** A world whose repository is the stored one, at another path than the one it was made at. */
function unpack(name) {
  const world = new World();
  fs.rmSync(world.repo, { recursive: true });
  fs.mkdirSync(world.repo);
  execaSync("tar", ["--no-same-owner", "-xzf", stored(`${name}.tgz`)], { cwd: world.repo });
  return world;
}

/** Runs a command that must finish the run, add to its log without rewriting it, and land these tasks once each. */
async function expectToFinish(world, command, subjects) {
  const before = fs.readFileSync(world.logFile(), "utf8");
  const state = await world.json(...command.split(" "));
  expect(state, state.stderr).toMatchObject({ exit: 0, run: "r1", status: "done", validation: { status: "passed" } });
  expect(fs.readFileSync(world.logFile(), "utf8").slice(0, before.length)).toBe(before);
  expect(world.subjects()).toEqual(subjects);
  expect(await world.json("verify")).toMatchObject({ exit: 0, problems: [], commits: subjects.length });
  return state;
}

test.each(["finished", "killed", "waiting", "no-break-spaces"])("the stored run %s opens, whole", async (name) => {
  const world = unpack(name);
  const state = JSON.parse(fs.readFileSync(stored(`${name}.state.json`), "utf8"));
  const log = fs.readFileSync(world.logFile(), "utf8");
  async function print(...args) {
    const { exitCode, stdout, stderr } = await world.cli(...args);
    expect(exitCode, stderr).toBe(0);
    return stdout;
  }

  expect(await world.json("status")).toMatchObject({ exit: 0, ...state });
  expect(await print("log")).toContain(`landed as ${state.tasks[0].commit.slice(0, 7)}`);
  const report = await print("report");
  for (const { id } of state.tasks) expect(report).toContain(id);
  expect(await print("show", "first")).toContain("+first is written");
  expect(await print("runs")).toMatch(new RegExp(`^r1 .* \\d/${state.tasks.length} .*plan\\.yaml$`, "m"));
  expect(await world.json("verify")).toMatchObject({ exit: 0, problems: [], events: state.seq });
  expect(fs.readFileSync(world.logFile(), "utf8")).toBe(log);
});

test("a run that was killed during an agent's work resumes, and its stored policy still judges", async () => {
  const world = unpack("killed");
  fs.rmSync(path.join(world.repo, "policies"), { recursive: true });
  const { tasks } = await expectToFinish(world, "resume", ["first", "middle", "draft"]);
  expect(tasks.map(({ attempts }) => attempts)).toEqual([1, 1, 2]);
  expect(rulesOf(tasks[2])).toEqual(["no-todo"]);
});

test("a run that waits for a person goes on once it is approved, with its stored artifact", async () => {
  const world = unpack("waiting");
  expect(await world.json("resume")).toMatchObject({ exit: 3, status: "waiting" });
  expect(await world.json("approve", "train")).toMatchObject({ exit: 0 });
  await expectToFinish(world, "resume", ["first", "train", "last"]);
  expect(world.landed("train.txt")).toBe("0.93");
});

// The release stored these gates with plain spaces. With the file's no-break spaces, no shell would find `grep`.
test.each(["resume", "run plan.yaml"])("`%s` finishes a run whose plan file has no-break spaces", async (command) => {
  const world = unpack("no-break-spaces");
  const readPlan = () => fs.readFileSync(path.join(world.repo, "plan.yaml"), "utf8");
  const plan = readPlan();
  expect(plan).toContain("\u00a0\u00a0gate: grep\u00a0-x");
  await expectToFinish(world, command, ["first", "middle", "last"]);
  expect(readPlan()).toBe(plan);
});

test("`amend` and `sync` keep to the release's reading of a plan with no-break spaces", async () => {
  const world = unpack("no-break-spaces");
  expect(await world.json("amend", "plan.yaml")).toMatchObject({ exit: 0, changes: [] });
  await expectToFinish(world, "resume", ["first", "middle", "last"]);
  expect(await world.json("sync")).toMatchObject({ exit: 0, done: ["first", "middle", "last"] });
  expect(await world.json("amend", "plan.yaml")).toMatchObject({ exit: 0, changes: [] });
});
