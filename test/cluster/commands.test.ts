import fs from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import { identifyProcess, isAlive } from "../../services/system/identity.js";
import { ClusterWorld, chain, hears } from "../support/cluster.js";
import { until } from "../support/world.js";

test("up makes one cluster with private credentials, mends and scales it, and down stops all of it", async () => {
  const world = await ClusterWorld.open();
  const [first, twin] = await Promise.all([world.up(), world.up()]);
  expect(first.url).toMatch(/^nats:\/\/127\.0\.0\.1:\d+$/);
  expect(twin.processes.map(({ pid }) => pid)).toEqual(first.processes.map(({ pid }) => pid));
  const folder = path.dirname(first.credentials);
  const secret = fs.readdirSync(folder, { recursive: true }).filter((name) => /\.(conf|json)$/.test(`${name}`));
  expect(new Set(secret.map((name) => fs.statSync(path.join(folder, `${name}`)).mode & 0o777))).toEqual(
    new Set([0o600]),
  );

  process.kill(first.processes.find(({ role }) => role === "auditor").pid, "SIGKILL");
  expect((await world.cli("cluster", "status")).stdout).toContain("Died: auditor-1");
  await world.up("--executors", "1");
  await until(async () => (await world.members("executor")).length === 1);
  expect(await world.json("cluster", "status")).toMatchObject({ url: first.url, missing: [] });
  expect(await world.json("cluster", "up", "--servers", "3")).toMatchObject({
    exit: 2,
    error: expect.stringContaining("cluster down"),
  });

  const identities = (await world.json("cluster", "status")).processes.map(({ pid }) => identifyProcess(pid));
  await world.cli("cluster", "down");
  expect(identities.map(isAlive)).toEqual([false, false, false, false]);
  expect(await world.json("cluster", "status")).toMatchObject({ exit: 0, url: null, processes: [] });
  expect((await world.cli("cluster", "logs", "executor")).stdout).toMatch(/^executor-2 +\| .* stopped$/m);
});

test("what is missing or wrong is named, with the cure, and no run is made", async () => {
  const world = (await ClusterWorld.open()).plan(chain("a"));
  world.env.NATS_SERVER = path.join(world.folder, "none");
  const refusals = [
    [["cluster", "up"], 4, /no program.*apt-get install nats-server/],
    [["run", "plan.yaml", "--cluster"], 2, /countersign cluster up/],
    [["serve", "executor", "--nats", "nats://me:secret@127.0.0.1"], 2, /--credentials/],
    [["serve", "executor", "--nats", "http://127.0.0.1"], 2, /nats:\/\/HOST:PORT/],
  ] as const;
  for (const [args, exit, error] of refusals)
    expect(await world.json(...args)).toMatchObject({ exit, error: expect.stringMatching(error) });
  expect(fs.existsSync(path.join(world.gitDir, "countersign/runs"))).toBe(false);
});

test("a cluster's run prints what a local one does, outlives its client, and is saved by down", async () => {
  const world = await ClusterWorld.open();
  await world.up("--executors", "1");
  const steps = ({ stderr }) =>
    stderr.split("\n").map((line) => line.replace(/^[\d:]+ |\b[0-9a-f]{7,}\b|\br\d|[\d.]+ ?m?s\b/g, ""));
  const plan = [...chain("a"), { id: "x", run: "touch x", gate: "false", attempts: 1 }];
  const local = await world.plan(plan).cli("run", "plan.yaml", "--id", "r2", "-j", "1");
  const clustered = await world.cli("run", "plan.yaml", "--id", "r3", "-j", "1", "--cluster");
  expect([clustered.exitCode, steps(clustered)]).toEqual([1, steps(local)]);

  const { client } = await world.midway();
  client.kill("SIGINT");
  expect(await client).toMatchObject({ exitCode: 130, stderr: expect.stringContaining("goes on in the cluster") });
  expect(await world.json("cluster", "down")).toMatchObject({ interrupted: ["r1"] });
  await world.up("--executors", "1");
  await world.finish(world.cli("resume"));
  expect(world.landed("b")).toBe("resumed");
  expect(world.events("validation.finished")[0].data.worker).toMatch(/^auditor-/);
});

test("workers join and leave during a run, and one that is told to drain finishes its job", async () => {
  const world = await ClusterWorld.open();
  const { url, credentials } = await world.up("--executors", "0");
  const login = ["serve", "executor", "--nats", url];
  expect(await world.json(...login)).toMatchObject({ exit: 4, error: expect.stringContaining("refused the login") });
  const wrong = await world.json(...login, "--credentials", path.join(credentials, "auditor.json"));
  expect(wrong).toMatchObject({ exit: 4, error: expect.stringContaining("the file of an executor") });

  const [{ client }, first] = await Promise.all([world.midway(), world.serve("executor", url)]);
  first.child.kill("SIGTERM");
  await hears(first.child, /draining/);
  world.sign("go");
  expect(await first.child).toMatchObject({ exitCode: 0 });
  const second = await world.serve("executor", url);
  await world.finish(client);
  const workers = world.events("phase.finished").map(({ data }) => data.worker);
  expect(workers).toEqual([...Array(4).fill(first.name), second.name, second.name]);
});

test("an executor takes only the jobs whose agent it has, and a job past the server's limit reaches it", async () => {
  const world = await ClusterWorld.open();
  const { url } = await world.up("--executors", "1");
  const bin = path.join(world.out, "bin");
  fs.mkdirSync(bin);
  fs.symlinkSync(process.execPath, path.join(bin, "rare-node"));
  const { scripted } = world.settings.agents as never as { scripted: { command: string[] } };
  world.config({ agents: { scripted: { ...scripted, command: ["rare-node", scripted.command[1]] } } });
  world.env.PATH += `:${bin}`;
  const objective = "word ".repeat(300_000);
  const client = world.run(
    [
      { ...chain("a")[0], objective },
      { id: "x", run: "touch x", gate: "cat x" },
    ],
    "--cluster",
  );
  await until(() => world.events("task.landed").length === 1);
  const { name } = await world.serve("executor", url);
  expect(await client).toMatchObject({ exit: 0 });
  const workers = world.events("phase.finished").map(({ task, data }) => `${task} ${data.worker === name}`);
  expect(workers).toEqual(["x false", "a true", "a true"]);
  expect(world.briefs()[0].prompt).toContain(objective.trim());
});

test("a secret that the cluster was started without is named", async () => {
  const world = (await ClusterWorld.open()).config({ secrets: ["EARLY", "LATE"] });
  world.env.EARLY = "made-up-value-1";
  await world.up("--executors", "1");
  world.env.LATE = "made-up-value-2";
  const { stderr } = await world.run([{ id: "a", run: "true", gate: "true", human_gate: true }], "--cluster");
  expect(stderr.match(/started without \w+/g)).toEqual(["started without LATE"]);
});
