import { expect, test } from "vitest";
import { findNextAlarm } from "../../../machines/orchestrator/owed.js";
import { formatCost, formatModel } from "../../../src/state/usage.js";
import { given } from "../../support/given.js";

const MINUTE = 60_000;
const tick = { type: "tick" };
const direct = (id, fields = {}) => ({ id, mode: "direct", ...fields });
const limited = (run, id, retry_after_ms?) =>
  run.when(run.reply(id, { kind: "phase", account: "default", outcome: { kind: "rate_limit", retry_after_ms } }));
const spend = (run, id, number, usage, more = {}) =>
  run.when({
    type: "call",
    job: run.task(id).job,
    number,
    call: { kind: "usage", usage: { input_tokens: 100, output_tokens: 10, ...usage }, ...more },
  });
const fails = (run, id) => run.when(run.phaseEnds(id, { kind: "failed", findings: [] }, null));

test("the run rests only when no task is at work, and says until when", () => {
  const run = given([direct("a"), direct("b")]);
  expect(limited(run, "a", 30 * MINUTE)).not.toContain("run.resting");
  expect(limited(run, "b", 30 * MINUTE)).toContain("run.resting");
  expect(run.state.reason).toContain("until 1970-01-01T00:30:00");
  run.now = findNextAlarm(run.state);
  expect(run.when(tick)).toEqual(["account.rested"]);
  expect(run.state).toMatchObject({ phase: "running", reason: undefined });
});

test("rests without an end double, and together count against the longest wait", () => {
  const run = given([direct("a")], { max_wait: "5m" });
  const alarms = [];
  while (run.state.phase === "running") {
    limited(run, "a");
    alarms.push((run.now = findNextAlarm(run.state)) / MINUTE);
    run.when(tick);
  }
  expect(alarms).toEqual([1, 3, 5]);
  expect(run.state).toMatchObject({ phase: "waiting", reason: expect.stringMatching(/00:07:00.*--max-wait/) });
  expect(run.task("a").used).toBe(0);
});

test("a lost connection is retried soon at first, uses no attempt, and stops the run only after a night", () => {
  const run = given([direct("a")]);
  const alarms = [];
  while (run.state.phase === "running") {
    run.when(
      run.reply("a", { kind: "phase", account: "default", outcome: { kind: "rate_limit", outage: "No route." } }),
    );
    if (run.state.phase !== "running") break;
    alarms.push((run.now = findNextAlarm(run.state)));
    run.when(tick);
  }
  expect(alarms.slice(0, 3)).toEqual([5000, 15_000, 35_000]);
  expect(run.now / MINUTE / 60).toBeGreaterThan(15);
  expect(run.state.reason).toContain("could not reach its model");
  expect(run.task("a").used).toBe(0);
});

test("a spent budget lets the attempt end, starts no other, and goes on once it is raised", () => {
  const run = given([direct("a")], { budget: { tokens: 110 } });
  spend(run, "a", 1, {});
  expect(run.owed()).toEqual(["phase a"]);
  expect(fails(run, "a")).toEqual(["phase.finished", "attempt.failed", "run.waiting"]);
  expect(run.when({ type: "limits", data: { budget: { tokens: 110 } } })).toEqual([]);
  expect(run.when({ type: "resume" })).toEqual([]);
  run.when({ type: "limits", data: { budget: { tokens: 500 } } });
  expect(run.when({ type: "resume" })).toEqual(["run.resumed", "task.dispatched"]);
});

test("usage is booked by phase and model, and an unknown cost is not taken for none", () => {
  const run = given([direct("a", { model: { exec: "asked", read: "small" } })]);
  spend(run, "a", 1, { cost_usd: 0.1 }, { model: "real" });
  spend(run, "a", 2, { cost_usd: 0.2 }, { model: "real" });
  spend(run, "a", 3, {}, { answering: true });
  expect(run.state.spending.map((row) => [row.phase, formatModel(row), row.input_tokens, formatCost(row)])).toEqual([
    ["execute", "real", 200, "$0.30"],
    ["answer", "small (requested)", 100, "unknown"],
  ]);
  expect(run.task("a").usage).toMatchObject({ cost_usd: null, known_cost_usd: 0.3 });
});

test("a budget in dollars says once that it has met an unknown cost", () => {
  const run = given([direct("a")], { budget: { usd: 5 } });
  const said = [{ cost_usd: 1 }, {}, {}].map((usage, at) => spend(run, "a", at + 1, usage).includes("budget.blind"));
  expect(said).toEqual([false, true, false]);
});
