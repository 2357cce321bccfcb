import { expect, test } from "vitest";
import { deny } from "../../../src/model/findings.js";
import { describeWaitReason } from "../../../src/projections/wait-reasons.js";
import { given, objectId } from "../../support/given.js";

const CONFLICT = deny("conflict", "It does not apply.");
const explain = (run, id) => describeWaitReason(run.state, run.task(id));

function land(run, id, parent, tree) {
  run.when(run.gated(id, parent, tree));
  run.when(run.reply(id, { kind: "landed", commit: objectId(tree) }));
}

function clash(run, id, parent) {
  const inspection = { parent_tree: objectId(parent), paths: [], findings: [CONFLICT], evidence: [], rerun: false };
  run.when(run.reply(id, { kind: "gate", inspection }));
}

/** `a` has landed, and `b` has clashed with it. `c` is still at work, and `d` has not started. */
function clashed(settings = {}, finished = []) {
  const tasks = [..."abcd"].map((id) => ({ id, mode: "direct", attempts: 1 }));
  const run = given(tasks, { concurrency: 3, ...settings });
  for (const id of ["a", "b", ...finished]) run.when(run.passes(id));
  clash(run, "b", 3);
  land(run, "a", 1, 3);
  const [{ job }] = run.state.keeping;
  run.when({ type: "result", job, worker: "w", ms: 1, result: { kind: "kept", commit: objectId(2) } });
  return run;
}

test("a clash uses no attempt, and the task starts again on the new head before any other starts", () => {
  const run = clashed();
  expect(run.task("b")).toMatchObject({ phase: "executing", attempts: 1, attempt: { base: objectId(3), turn: true } });
  expect(explain(run, "d")).toBe("b clashed with another task, and goes first");
});

test("work that is finished during a turn is gated behind the task that has the turn", () => {
  const run = clashed();
  expect(run.when(run.passes("c"))).not.toContain("gate.ordered");
  expect(explain(run, "c")).toBe("queued to land behind b");
  run.when(run.passes("b"));
  expect(run.task("c").attempt.gate.ahead).toEqual(["b"]);
  land(run, "b", 3, 4);
  expect(run.task("d").phase).toBe("executing");
});

test("work that was finished before a turn lands first, so that it is not spoilt", () => {
  const run = clashed({}, ["c"]);
  expect(explain(run, "b")).toMatch(/when the landing queue is empty/);
  land(run, "c", 3, 4);
  expect(run.task("b").attempt).toMatchObject({ base: objectId(4), turn: true });
});

test("a turn ends with its attempt", () => {
  const run = clashed();
  run.when(run.passes("c"));
  run.when(run.phaseEnds("b", { kind: "failed", findings: [deny("protocol", "It crashed.")] }));
  expect(run.task("b").phase).toBe("failed");
  expect(run.owed()).toEqual(expect.arrayContaining(["gate c", "phase d"]));
});

test("a rate limit during a turn counts towards max_wait, although others are queued", () => {
  const run = clashed({ max_wait: "1s" });
  run.when(run.passes("c"));
  const limited = { kind: "phase", account: "default", outcome: { kind: "rate_limit", retry_after_ms: 60_000 } };
  run.when(run.reply("b", limited));
  run.now = 1000;
  expect(run.when({ type: "tick" })).toContain("run.waiting");
});
