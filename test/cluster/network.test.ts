// Roles that `serve` started, whose workers keep mirrors, behind a relay that misbehaves. The agent is scripted.
import { expect, test } from "vitest";
import { locateCredentialsFile } from "../../services/cluster/local/servers.js";
import { ClusterWorld, bareServer, hears } from "../support/cluster.js";
import { faultyNetwork } from "../support/faulty-network.js";
import { World, until } from "../support/world.js";

async function served(...roles) {
  const world = await ClusterWorld.open();
  const network = await faultyNetwork((await bareServer(world.gitDir)).port);
  const [leader, ...others] = [await world.serve("orchestrator", network.url)];
  others.push(...(await Promise.all(roles.map((role) => world.serve(role, network.url)))));
  return { world, network, leader, others };
}

test("a partition cuts the leader off: the standby goes on with the same agent, and the old one steps down (I3)", async () => {
  const { world, network, leader } = await served("orchestrator", "executor", "auditor");
  const { client } = await world.midway();
  network.cut.add(leader.name);
  world.sign("go");
  await until(() => world.subjects().includes("b"));
  network.cut.clear();
  await hears(leader.child, /no longer leading/);
  await world.finish(client);
  expect(world.starts("b")).toBe(1);
});

test("a partition cuts the busy executor off: another takes the job, and the first is refused when it is back (I4)", async () => {
  const { world, network, others } = await served("executor", "executor", "auditor");
  const { client } = await world.midway();
  const { joined } = await world.json("cluster", "status");
  const { name } = joined.find(({ jobs }) => jobs?.length > 0);
  network.cut.add(name);
  await until(() => world.starts("b") === 2);
  network.cut.clear();
  await hears(others.find((one) => one.name === name).child, /execute b\): over/);
  await world.finish(client);
  expect(world.events("report.submitted").map(({ task }) => task)).toEqual(["a", "b", "c"]);
});

test("every message is repeated at once and again late, and some come only late: none counts twice (I4)", async () => {
  const { world, network } = await served("executor", "executor", "auditor");
  let messages = 0;
  network.deliveries = () => (++messages % 23 === 0 ? [2200] : [0, 0, (messages * 137) % 2500]);
  const { client } = await world.midway();
  await world.finish(client);
  const calls = world.events("action.audited").map(({ task, data }) => `${task} ${data.action.tool}`);
  expect(calls).toEqual(["a Write", "b Write", "b Bash", "c Write"]);
  expect(["a", "b", "c"].map((task) => world.starts(task))).toEqual([1, 1, 1]);
});

test("an orchestrator of another repository is turned away from the same account", async () => {
  const { world, network } = await served();
  const login = ["--nats", network.url, "--credentials", locateCredentialsFile(world.gitDir, "orchestrator")];
  const refusal = await new World().json("serve", "orchestrator", ...login);
  expect(refusal).toMatchObject({ exit: 2, error: expect.stringContaining(world.gitDir) });
  expect(await world.json("cluster", "up")).toMatchObject({ exit: 2, error: expect.stringContaining("only one") });
});
