// People's decisions on a cluster's run, live and at rest. The agent is scripted.
import { expect, test } from "vitest";
import { ClusterWorld, chain } from "../support/cluster.js";
import { until } from "../support/world.js";

const stopLine = (id) => ({ id, files: [id], run: `touch ${id}`, gate: `test -f ${id}`, human_gate: true });

test("approve, reject, retry and amend reach a live run, and resume takes a waiting one back to the cluster", async () => {
  const world = await ClusterWorld.open();
  await world.up("--executors", "1");
  const red = { id: "red", files: ["red"], run: "touch red", gate: "test -f $OUT/green", attempts: 1 };
  const tasks = [...chain("b"), red, ...["advance", "yes", "no", "later"].map(stopLine)];
  const client = world.run(tasks, "--cluster", "--approve", "advance", "-j", "8");
  await until(() => world.events("task.waiting").length >= 3 && world.events("attempt.failed").length === 1);

  world.sign("green");
  world.plan([...tasks, { id: "added", files: ["added"], run: "touch added", gate: "test -f added" }]);
  for (const decision of ["approve yes", "reject no --reason Costly", "retry red", "amend plan.yaml"])
    expect(await world.json(...decision.split(" ")), decision).toMatchObject({ exit: 0 });
  expect(await world.json("approve", "no")).toMatchObject({ exit: 2 });
  await until(() => world.subjects().length === 4);
  world.sign("go");
  expect(await client).toMatchObject({ exit: 3 });

  expect(await world.json("approve", "later")).toMatchObject({ exit: 0 });
  expect(await world.json("resume")).toMatchObject({ exit: 1 });
  expect(world.subjects().sort()).toEqual(["added", "advance", "b", "later", "red", "yes"]);
  expect(world.events("phase.finished").at(-1).data.worker).toMatch(/^executor-/);
  expect(await world.cli("verify")).toMatchObject({ exitCode: 0 });
});

test("cancel stops the agent, keeps its work and ends the client, while another run goes on", async () => {
  const world = await ClusterWorld.open();
  await world.up("--executors", "1");
  const { client } = await world.midway();
  const other = world.plan(chain("x", "y")).json("run", "plan.yaml", "--id", "r2", "--cluster");
  expect(await world.json("cancel", "--run", "r1")).toMatchObject({ exit: 0 });
  expect(await client).toMatchObject({ exitCode: 1 });
  const { status, tasks } = await world.json("status", "--run", "r1");
  expect([status, world.git("show", `${tasks[1].kept[0]}:b`)]).toEqual(["cancelled", "fresh"]);
  expect(await other).toMatchObject({ exit: 0 });
});
