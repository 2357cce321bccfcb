// Each part of a cluster is lost in the middle of a run, against a real server. The agent is scripted.
import fs from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { expect, test } from "vitest";
import { ClusterWorld, chain } from "../support/cluster.js";
import { until } from "../support/world.js";

const stops = (world) => world.events("job.stopped").map(({ task, data }) => `${task} ${data.reason}`);
const leaderOf = async (world) => (await world.members("orchestrator")).find(({ leader }) => leader);
const busy = async (world, role) => (await world.members(role)).find(({ jobs }) => jobs.length > 0);

test("the leader is killed: a standby leads within 10 s, and the agent at work goes on", async () => {
  const world = await ClusterWorld.open();
  await world.up("--orchestrators", "2", "--executors", "1");
  const { client } = await world.midway();
  const leader = await leaderOf(world);
  const killed = Date.now();
  process.kill(leader.pid, "SIGKILL");
  // A decision that is made while nobody leads waits for the standby.
  expect(await world.json("tell", "c", "Mind the gap")).toMatchObject({ exit: 0 });
  const standby = await leaderOf(world);
  const [{ lines }] = (await world.json("cluster", "logs", standby.name)).logs;
  const [since] = lines.findLast((line) => line.endsWith(" leading")).split(" ");
  expect(Date.parse(since) - killed).toBeLessThan(10_000);
  await world.finish(client);
  expect([world.starts("b"), stops(world)]).toEqual([1, []]);
  expect(world.briefs().find(({ task }) => task.id === "c").prompt).toContain("Mind the gap");
});

test("the leader is frozen, and woken while its successor is mid-run: it writes nothing (I3)", async () => {
  const world = await ClusterWorld.open();
  await world.up("--orchestrators", "2", "--executors", "1");
  const { client } = await world.midway();
  const stale = await leaderOf(world);
  process.kill(stale.pid, "SIGSTOP");
  await until(async () => ![undefined, stale.pid].includes((await leaderOf(world))?.pid));
  // The frozen one gets this request too, and finds it when it wakes.
  expect(await world.json("tell", "c", "Once")).toMatchObject({ exit: 0 });
  const before = fs.readFileSync(world.logFile(), "utf8");
  process.kill(stale.pid, "SIGCONT");
  await until(async () => /no longer leading/.test((await world.cli("cluster", "logs", stale.name)).stdout));
  expect(fs.readFileSync(world.logFile(), "utf8")).toBe(before);
  await world.finish(client);
  expect([world.starts("b"), stops(world)]).toEqual([1, []]);
});

test("an executor is killed mid-job: another goes on from its work, and no attempt is used (I8)", async () => {
  const world = await ClusterWorld.open();
  await world.up();
  const { client } = await world.midway();
  process.kill((await busy(world, "executor")).pid, "SIGKILL");
  await until(() => world.starts("b") === 2);
  await world.finish(client);
  expect([stops(world), world.landed("b")]).toEqual([["b lost"], "resumed"]);
});

test("an auditor is killed mid-gate: nothing lands until another has gated it (I5)", async () => {
  const world = await ClusterWorld.open();
  await world.up("--auditors", "2", "--executors", "1");
  const [a, b, c] = chain("a", "b", "c");
  const gate = "touch $OUT/gating; until test -f $OUT/go; do sleep 0.05; done; test -f a";
  const client = world.plan([{ ...a, gate }, b, c]).cli("run", "plan.yaml", "--id", "r1", "--cluster");
  await world.signed("gating");
  process.kill((await busy(world, "auditor")).pid, "SIGKILL");
  await until(() => stops(world).length > 0);
  expect(world.subjects()).toEqual([]);
  await world.finish(client);
  expect([stops(world), world.starts("a")]).toEqual([["a lost"], 1]);
});

test("the server is away for longer than a worker may be silent, then restarted: no job is lost", async () => {
  const world = await ClusterWorld.open();
  const { url } = await world.up("--executors", "1");
  const { client } = await world.midway();
  process.kill((await world.members("nats"))[0].pid, "SIGKILL");
  world.sign("go");
  await sleep(9000);
  expect(await world.up()).toMatchObject({ url, missing: [] });
  await world.finish(client);
  expect([world.starts("b"), stops(world)]).toEqual([1, []]);
});

test("one of three servers is killed, the one that leads the log's stream", async () => {
  const world = await ClusterWorld.open();
  await world.up("--servers", "3", "--executors", "1");
  const { client } = await world.midway();
  const { logs } = await world.json("cluster", "logs", "nats", "-n", "1000");
  const leads = logs.find(({ lines }) => lines.some((line) => /new stream leader.*COUNTERSIGN_LOG/.test(line)));
  process.kill((await world.members("nats")).find(({ name }) => name === leads.name).pid, "SIGKILL");
  await world.finish(client);
  expect(world.starts("b")).toBe(1);
});

test("the whole cluster is killed: its client exits 4, and resume finishes the run without it", async () => {
  const world = await ClusterWorld.open();
  const { processes } = await world.up("--executors", "1");
  const { client } = await world.midway();
  for (const { pid } of processes) process.kill(pid, "SIGKILL");
  expect(await client).toMatchObject({ exitCode: 4, stderr: expect.stringContaining("no orchestrator left") });
  const resumed = world.cli("resume");
  await until(() => world.starts("b") === 2);
  await world.finish(resumed);
  expect(world.landed("b")).toBe("resumed");
});

test("a busy auditor is not taken for lost, and up mends the cluster although an executor hangs", async () => {
  const world = await ClusterWorld.open();
  // On SIGUSR2 a process blocks its main thread for longer than a worker may be silent.
  const blocker = `${world.out}/blocker.cjs`;
  const block = "Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 11_000)";
  fs.writeFileSync(blocker, `process.on("SIGUSR2", () => (${block}, fs.writeFileSync("${world.out}/awake", "")));`);
  fs.appendFileSync(blocker, 'const fs = require("node:fs");');
  world.env.NODE_OPTIONS = `--require ${blocker}`;
  const { processes } = await world.up("--executors", "1");
  const pidOf = (role) => processes.find((one) => one.role === role).pid;
  const gate = 'touch "$OUT/gating"; until test -f "$OUT/awake"; do sleep 0.1; done';
  const run = world.run([{ id: "a", run: "touch a", gate }], "--cluster");
  await world.signed("gating");
  process.kill(pidOf("auditor"), "SIGUSR2");
  expect([(await run).exit, stops(world)]).toEqual([0, []]);

  process.kill(pidOf("executor"), "SIGSTOP");
  process.kill(pidOf("orchestrator"), "SIGKILL");
  const { stderr } = await world.up().finally(() => process.kill(pidOf("executor"), "SIGCONT"));
  expect(stderr).toContain(`executor-1 does not answer. To replace it: kill -9 ${pidOf("executor")}`);
  expect(await leaderOf(world)).toBeDefined();
});
