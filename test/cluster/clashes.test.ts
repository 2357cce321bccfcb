// Clashes and challenges across a cluster's workers. The agent is scripted.
import { expect, test } from "vitest";
import { ClusterWorld } from "../support/cluster.js";
import { rulesOf } from "../support/world.js";

test("tasks that clash all land, and a challenger's test reaches the auditor", async () => {
  const world = await ClusterWorld.open({ "m/0_start": "", "package-lock.json": "{}\n" });
  const script = async ({ brief, write, report }) => {
    if (brief.phase === "challenge")
      await write("test/more.test.js", 'require("node:assert").equal(require("../n.js"), 2);');
    else await write("n.js", `module.exports = ${brief.attempt};`);
    report();
  };
  world.agent(script, "counter").config({ challenger: "counter" });
  await world.up("--executors", "2", "--auditors", "2");

  const gate = 'test -z "$(ls m | cut -d_ -f1 | uniq -d)"';
  const migrate = (id) => ({ id, run: `touch m/$(ls m | wc -l)_${id}`, gate, attempts: 1 });
  const lock = (id) => ({ id, run: `echo ${id} >>package-lock.json`, gate, attempts: 1 });
  const challenged = { id: "e", needs: ["a", "b", "c", "d"], agent: "counter", mode: "direct", gate: "node --test" };
  const { exit, stderr, tasks } = await world.run(
    [migrate("a"), migrate("b"), lock("c"), lock("d"), challenged],
    "--cluster",
  );

  expect(exit, stderr).toBe(0);
  expect(world.events("attempt.failed").map(({ data }) => data.free)).toEqual([true, true, false]);
  expect(rulesOf(tasks[4])).toEqual(["fitted"]);
  expect(await world.cli("verify")).toMatchObject({ exitCode: 0 });
});
