import fs from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import { World, jsonLines, rulesOf, until } from "../support/world.js";

const touch = (id, more = {}) => ({
  id,
  run: `echo ${id} > ${id}.txt`,
  files: [`${id}.txt`],
  gate: `test -f ${id}.txt`,
  ...more,
});
const statuses = ({ tasks }) => tasks.map(({ id, status }) => `${id} ${status}`);
const launches = (world) => jsonLines(path.join(world.out, "launches")).length;

test("a human gate shows what it would do, and a launch that was killed asks again (I4)", async () => {
  const world = new World().config({ notify: 'cat >> "$OUT/notices"' });
  const train = touch("train", { human_gate: true, cost: "8 GPU hours", run: 'echo 1 >> "$OUT/launches"; sleep 60' });
  world.plan([train]);
  const first = world.cli("run", "plan.yaml", "--id", "r1", "--approve", "train");
  await until(() => launches(world) === 1);
  first.kill("SIGKILL");
  await first;

  const again = await world.cli("run", "plan.yaml", "--approve", "train");
  expect([again.exitCode, launches(world)]).toEqual([3, 1]);
  for (const text of [train.run, "8 GPU hours", "train.txt", world.git("rev-parse", "HEAD")])
    expect(again.stdout).toContain(text);
  const notices = jsonLines(path.join(world.out, "notices"));
  expect(notices.map(({ event, task }) => [event, task])).toEqual([
    ["task.waiting", "train"],
    ["run.waiting", undefined],
  ]);

  world.env.COUNTERSIGN_SLOT = "0";
  expect((await world.cli("approve", "train")).stderr).toContain("Only a person decides");
  delete world.env.COUNTERSIGN_SLOT;
  await world.cli("reject", "train", "too dear");
  const { exit, tasks } = await world.json("resume");
  expect([exit, tasks[0].findings[0].message]).toEqual([1, "Rejected by Test <test@example.com>: too dear"]);
});

test("approve --done takes the person's outputs to the gate, and later tasks see the artifacts", async () => {
  const world = new World({ ".gitignore": "out/\n" });
  const gate = "test -f train.txt && out/model";
  const plan = [
    touch("train", { human_gate: true, run: 'echo 1 >> "$OUT/launches"', artifacts: ["out/**"], gate }),
    touch("score", { needs: ["train"], run: "out/model > score.txt" }),
  ];
  await world.run(plan);
  world.write({ "train.txt": "by hand\n", "out/model": "#!/bin/sh\necho 0.93\n", "unrelated.txt": "mine\n" });
  fs.chmodSync(path.join(world.repo, "out/model"), 0o755);
  const before = world.git("status", "--porcelain");
  await world.cli("approve", "train", "--done");

  expect([(await world.json("resume")).exit, launches(world), world.landed("score.txt")]).toEqual([0, 0, "0.93"]);
  expect(world.git("ls-tree", "-r", "--name-only", "countersign/r1").split("\n")).toEqual([
    ".gitignore",
    "score.txt",
    "train.txt",
  ]);
  expect(world.git("status", "--porcelain")).toBe(before);
  const [model] = (await world.json("show", "train")).artifacts;
  expect([model.path, fs.readFileSync(model.file, "utf8")]).toEqual(["out/model", "#!/bin/sh\necho 0.93\n"]);
});

test("tell and cancel reach a live run, however long the path of its socket", async () => {
  const world = new World().agent(async ({ write, call, fs, sleep }) => {
    await write("a.txt", "half\n");
    for (;;) {
      const { reason } = await call({ tool: "Read", file_path: "README.md" });
      if (reason !== "approved") fs.appendFileSync(`${process.env.OUT}/heard`, `${JSON.stringify(reason)}\n`);
      await sleep(100);
    }
  });
  world.plan([{ id: "a", mode: "direct", gate: "true", stop_when: "the schema must change" }]);
  const id = "r".repeat(64);
  const run = world.json("run", "plan.yaml", "--id", id);
  await until(() => world.events("action.audited", id).length > 1);
  expect(await world.json("tell", "a", "use", "UTC")).toMatchObject({ exit: 0, live: true });
  await until(() => jsonLines(path.join(world.out, "heard")).length > 0);
  await world.cli("cancel");

  const { exit, status, tasks } = await run;
  expect([exit, status, world.git("show", `${tasks[0].kept[0]}:a.txt`)]).toEqual([1, "cancelled", "half"]);
  expect(jsonLines(path.join(world.out, "heard"))).toEqual([expect.stringContaining("use UTC")]);
  expect(world.briefs()[0].prompt).toContain("the schema must change");
});

test("a kill criterion stops the run, the report blames the plan, and an amendment goes on", async () => {
  const world = new World();
  const tasks = [touch("a"), touch("b", { needs: ["a"] })];
  const stopped = await world.run({ kill_criteria: ["test ! -f a.txt"], tasks });
  expect([stopped.exit, ...statuses(stopped), ...rulesOf(stopped)]).toEqual([
    1,
    "a done",
    "b pending",
    "kill-criteria",
  ]);
  expect((await world.cli("report")).stdout).toMatch(/the plan[^]*test ! -f a\.txt[^]*countersign amend/);

  world.plan({ tasks: [touch("a", { acceptance: ["It is there."] }), tasks[1]] });
  const { changes, fields } = await world.json("amend", "plan.yaml");
  expect([changes, fields]).toEqual([[{ task: "a", kind: "ENRICHED", fields: ["acceptance"] }], ["kill_criteria"]]);
  expect((await world.json("run", "plan.yaml")).exit).toBe(0);
  expect(world.subjects()).toEqual(["a", "b"]);
});

test("an amendment from another file moves the run there, and that file is guarded", async () => {
  const world = new World();
  await world.run([touch("a")]);
  const meddle = { id: "b", run: "echo '{}' > next.json", gate: "true", attempts: 1 };
  world.write({ "next.json": JSON.stringify({ name: "plan", tasks: [touch("a"), meddle] }) });
  await world.cli("amend", "next.json");
  const { run, tasks } = await world.json("run", "next.json");
  expect([run, rulesOf(tasks[1])]).toEqual(["r1", ["scope"]]);
});

test("approve --done stores no file that holds a secret (I12)", async () => {
  const world = new World().config({ secrets: ["DEPLOY"] });
  world.env.DEPLOY = "made-up-value-4711";
  await world.run([touch("train", { human_gate: true })]);
  world.write({ "train.txt": `key: ${world.env.DEPLOY}\n` });
  const { exit, stderr } = await world.json("approve", "train", "--done");
  expect([exit, stderr]).toEqual([2, expect.stringContaining("train.txt holds the value of DEPLOY")]);
  expect(world.git("cat-file", "--batch-all-objects", "--batch")).not.toContain(world.env.DEPLOY);
});

test("work that waited stays kept when the task is retried (I8)", async () => {
  const world = new World().config({ rules: { scope: "escalate" } });
  await world.run([touch("a", { run: 'echo 1 >> "$OUT/launches"; cp "$OUT/launches" a.txt; touch stray' })]);
  await world.cli("retry", "a");
  const { tasks } = await world.json("resume");
  expect(tasks[0].kept.map((ref) => world.git("show", `${ref}:a.txt`)).sort()).toEqual(["1", "1\n1"]);
});

test("a later --only adds its task to the run, and an amendment keeps it there", async () => {
  const world = new World();
  await world.run([touch("a"), touch("b", { needs: ["a"] }), touch("c")], "--only", "a");
  expect((await world.json("run", "plan.yaml", "--only", "b")).exit).toBe(0);
  expect(world.subjects()).toEqual(["a", "b"]);
  expect((await world.json("amend", "plan.yaml")).changes).toEqual([]);
  expect((await world.cli("run", "plan.yaml")).stderr).toContain("Add tasks to it with --only TASK");
  expect((await world.cli("run", "plan.yaml", "--only", "x")).stderr).toMatch(/^--only: no task is called "x"/m);
  fs.writeFileSync(path.join(world.repo, "plan.yaml"), JSON.stringify({ tasks: [touch("a"), touch("c")] }));
  expect(await world.cli("amend", "plan.yaml")).toMatchObject({
    exitCode: 2,
    stderr: expect.stringMatching(/started with --only.*no task is called "b".*--new/),
  });
});

test("approve --done says so when the task names no files to take", async () => {
  const world = new World();
  await world.run([touch("train", { human_gate: true, files: undefined })]);
  expect((await world.cli("approve", "train", "--done")).stderr).toContain("no change is taken from your checkout");
});
