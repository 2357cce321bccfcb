import fs from "node:fs";
import path from "node:path";
import { stripVTControlCharacters } from "node:util";
import * as tar from "tar";
import { expect, test } from "vitest";
import { requireProgram } from "../support/programs.js";
import { World, until } from "../support/world.js";

const good = { id: "good", run: "echo one >a", gate: "cat a" };
const bad = { id: "bad", needs: ["good"], run: "echo wrong >b", gate: "cat b; grep -q right b", attempts: 1 };
const HOLD = 'until test -f "$OUT/go"; do sleep 0.05; done';

test("log filters, replay steps, runs lists and diff finds where two runs part", async () => {
  const world = new World();
  await world.run([good, bad]);
  world.plan([good, { ...bad, run: "echo right >b" }]);
  await world.cli("run", "plan.yaml", "--id", "r2");

  const filtered = await world.cli("log", "--run", "r1", "--task", "bad", "--type", "attempt,task.dispatched");
  expect(filtered.stdout).toMatch(/^.*bad: attempt 1 started.*\n.*bad: attempt 1 failed.*$/);
  expect(await world.json("log", "--type", "task.landd")).toMatchObject({
    exit: 2,
    error: expect.stringMatching(/"task.landed"/),
  });
  expect(await world.json("log", "--task", "god")).toMatchObject({ exit: 2, error: expect.stringMatching(/"good"/) });

  const { seq } = world.events("task.landed")[0];
  const { stdout } = await world.cli("replay", "--run", "r1", "--step", "--until", `${seq}`);
  expect(stdout).toMatch(/good: landed as \w+.*\n +task good: phase landing → done/);
  expect(stdout).not.toContain("bad: attempt 1 started");

  expect((await world.json("runs")).runs).toMatchObject([
    { run: "r2", status: "done", tasks: { done: 2, total: 2 } },
    { run: "r1", status: "gaps", tasks: { done: 1, lost: 1 } },
  ]);
  expect(await world.json("diff", "r1", "r2")).toMatchObject({
    same: false,
    inputs: [{ field: "tasks.bad.run", values: ["echo wrong >b", "echo right >b"] }],
    partings: [{ task: "bad", status: ["failed", "done"] }, { status: ["gaps", "done"] }],
  });
});

test("an export is replayed, verified and read with no repository, and tampering shows", async () => {
  const world = new World({ old: "history that stays at home\n" });
  world.git("rm", "-q", "old");
  world.commit({ "README.md": "Later\n" });
  const { tasks, head } = await world.run([good, bad]);
  const file = path.join(world.home, "r1.tgz");
  expect(await world.json("export", file)).toMatchObject({ exit: 0, run: "r1" });
  expect(await world.json("export", file)).toMatchObject({ exit: 2, error: expect.stringMatching(/not overwritten/) });

  fs.rmSync(path.join(world.repo, ".git"), { recursive: true });
  world.env.TMPDIR = fs.mkdtempSync(path.join(world.folder, "tmp"));
  expect(await world.json("replay", "--log", file)).toMatchObject({ exit: 0, tasks, head, log: file });
  expect(await world.json("verify", "--log", file)).toMatchObject({ exit: 0, commits: 1, warnings: [] });
  expect((await world.cli("show", "bad", "--log", file)).stdout).toContain("+wrong");

  tar.extract({ file, cwd: world.out, sync: true });
  const inside = (...args) => world.git("--git-dir", `${world.out}/r1/commits.git`, ...args);
  expect(inside("show", `${tasks[1].kept[0]}:b`)).toBe("wrong");
  expect(inside("log", "--format=%s")).toBe("good\nStart");
  expect(inside("fsck", "--no-dangling")).toBe("");

  fs.appendFileSync(`${world.out}/r1/blobs/${fs.readdirSync(`${world.out}/r1/blobs`)[0]}`, "more");
  tar.create({ file, cwd: world.out, sync: true, gzip: true }, ["r1"]);
  expect(await world.json("verify", "--log", file)).toMatchObject({
    exit: 1,
    problems: [expect.stringMatching(/was altered/)],
  });
  fs.truncateSync(file, 600);
  expect(await world.json("replay", "--log", file)).toMatchObject({
    exit: 2,
    error: expect.stringMatching(/no whole export/),
  });
  expect(fs.readdirSync(world.env.TMPDIR)).toEqual([]);
});

test("a terminal gets a live panel, without colour under NO_COLOR, and log --follow ends with the run", async () => {
  const world = new World().plan([
    { id: "slow", run: `${HOLD}; touch a`, gate: "true" },
    { id: "later", needs: ["slow"], run: "touch b", gate: "true" },
  ]);
  const python = requireProgram("python3", "Install Python 3: it lends this test a terminal.");
  world.wrapper = [python, "-c", "import pty, sys; pty.spawn(sys.argv[1:])"];
  world.env.NO_COLOR = "1";
  const run = world.cli("run", "plan.yaml", "--id", "r1");
  world.wrapper = [];
  let screen = "";
  run.stdout.on("data", (chunk) => (screen += chunk));
  await until(() => screen.includes("needs slow"));
  expect(stripVTControlCharacters(screen)).toMatch(
    /░ 0\/2 done.*\r\n +slow +executing +\d.*\r\n +later +pending +needs slow/,
  );

  const follower = world.cli("log", "--follow", "--json");
  await new Promise((resolve) => follower.stdout.once("data", resolve));
  fs.writeFileSync(`${world.out}/go`, "");
  await run;
  expect((await follower).stdout.split("\n").map((line) => JSON.parse(line))).toEqual(world.events());
  expect(screen).toContain("2 of 2 tasks done");
  // eslint-disable-next-line no-control-regex
  expect(screen).not.toMatch(/\x1b\[[\d;]*m/);
});
