import fs from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import { World } from "../../support/world.js";
import { callOperations } from "./call.js";

const touch = (id, more = {}) => ({ id, run: `echo ${id} >${id}`, gate: `cat ${id}`, ...more });

test("a run is made and read without printing, and each result is what the command prints as JSON", async () => {
  const world = new World().plan([touch("a"), touch("b", { needs: ["a"] })]);
  const { events, notices, run, logged, ...results } = await callOperations(world, async (call) => {
    const [events, notices, logged] = [[], [], []];
    const callbacks = { onEvent: (event) => events.push(event), onNotice: (line) => notices.push(line) };
    const run = await call("run", "runPlan", { plan: "plan.yaml", id: "r1", ...callbacks });
    for await (const group of await call("log", "readRunLog")) logged.push(...group);
    return {
      ...{ events, notices, logged, run: run.view },
      "plan plan.yaml": (await call("plan", "checkPlanFile", { plan: "plan.yaml" })).view,
      resume: (await call("resume", "resumePlan")).view,
      status: (await call("status", "getStatus")).view,
      runs: (await call("runs", "listRuns")).view,
      report: (await call("report", "getReport")).view,
      "show a": (await call("show", "showTask", { task: "a" })).view,
      "replay --until 3 --step": (await call("replay", "replayRun", { until: 3, step: true })).view,
      ledger: await call("ledger", "getLedger"),
      usage: await call("usage", "getUsage"),
      verify: await call("verify", "verifyRun"),
      "diff r1 r1": await call("diff", "diffRuns", { run: "r1", other: "r1" }),
      "cluster status": await call("cluster-status", "getClusterStatus"),
    };
  });
  expect(run).toMatchObject({ run: "r1", status: "done" });
  expect(events).toEqual(world.events());
  expect(logged).toEqual(world.events());
  expect(notices).toContain("run r1: 2 tasks, landing on countersign/r1");
  for (const [command, result] of Object.entries(results)) {
    expect(result, command).toEqual(JSON.parse((await world.cli(...command.split(" "), "--json")).stdout));
  }
});

test("decisions are recorded without printing, and the files that options name are found from cwd", async () => {
  const world = new World().plan([touch("a", { human_gate: true }), touch("b", { human_gate: true })]);
  const result = await callOperations(world, async (call) => {
    const config = "countersign.config.json";
    const statuses = [(await call("run", "runPlan", { plan: "plan.yaml", id: "r1", config })).view.status];
    await call("approve", "approveTask", { task: "a" });
    await call("reject", "rejectTask", { task: "b", reason: "too slow" });
    statuses.push((await call("resume", "resumePlan", { reload: true, config })).view.status);
    await call("retry", "retryTask", { task: "b" });
    const amended = await call("amend", "amendRun", { plan: "plan.yaml", dryRun: true });
    await call("cancel", "cancelRun");
    await call("export", "exportRun", { file: "r1.tgz" });
    return {
      statuses: [...statuses, (await call("status", "getStatus", { log: "r1.tgz" })).view.status],
      changes: amended.view.changes,
      synced: (await call("sync", "syncPlan")).view.files,
      fork: (await call("fork", "forkRun", { id: "r2", at: 1 })).view.run,
      audit: (
        await call("audit", "auditChange", { base: "main", head: "countersign/r1", gate: "cat a", sarif: "a.sarif" })
      ).status,
      cleaned: (await call("clean", "cleanRepository", { olderThan: 14, dryRun: true })).dry_run,
    };
  });
  expect(result).toEqual({
    statuses: ["waiting", "gaps", "cancelled"],
    changes: [],
    synced: ["plan.yaml"],
    fork: "r2",
    audit: "approved",
    cleaned: true,
  });
  expect(fs.existsSync(path.join(world.repo, "a.sarif"))).toBe(true);
  expect(fs.readdirSync(world.home).filter((name) => !name.startsWith("."))).toEqual([]);
});

test("bad input is thrown, and a person who declines the plan starts no run", async () => {
  const world = new World().config({ involve: "high" }).plan([touch("a")]);
  const errors = await callOperations(world, async (call) => {
    const describe = (error) => `${error.constructor.name}: ${error.message}`;
    return [
      await call("run", "runPlan", { plan: "plan.yaml", confirmStart: async () => false }).catch(describe),
      await call("status", "getStatus").catch(describe),
    ];
  });
  expect(errors).toEqual([
    expect.stringMatching(/^BadInput: Not started/),
    expect.stringMatching(/^BadInput: This repository has no run yet/),
  ]);
});
