import { expect, test } from "vitest";
import { buildOrder } from "../../../machines/orchestrator/orders.js";
import { owed } from "../../../machines/orchestrator/owed.js";
import { deny } from "../../../src/model/findings.js";
import { given } from "../../support/given.js";

const item = (name, verdict = "pass", evidence = "seen") => ({ item: name, verdict, evidence, fix: "" });
const reviews = (run, ...items) => run.when(run.phaseEnds("a", { kind: "review", items }));
const order = (run) => buildOrder(run.state, owed(run.state)[0]);
const findings = (run) => run.task("a").findings.map(({ rule, severity }) => `${severity} ${rule}`);

function reported(rules = {}) {
  const rulebook = { policies: [], rules, always_allow: [], guarded: [] };
  const run = given([{ id: "a", mode: "direct", acceptance: ["one", "two"], attempts: 1 }], {
    reviewer: "r",
    rulebook,
  });
  run.when(run.passes("a"));
  return run;
}

test.each([
  ["all pass", [item("one"), item("two")], "landing", []],
  ["one is unclear", [item("one"), item("two", "unclear")], "landing", ["warn review"]],
  ["one has no evidence", [item("one"), item("two", "pass", "")], "landing", ["warn review"]],
  ["one fails", [item("two", "fail")], "failed", ["deny review"]],
])("a result of which %s", (_, items, phase, expected) => {
  const run = reported();
  reviews(run, ...items);
  run.when(run.gated("a", 1, 3));
  expect([run.task("a").phase, findings(run)]).toEqual([phase, expected]);
});

test.each([
  ["crashes", { kind: "failed", findings: [deny("protocol", "It exited 1.")] }],
  ["reports", { kind: "report", report: { status: "PASS" } }],
  ["skips a criterion", { kind: "review", items: [item("one"), item("one")] }],
])("a reviewer that %s is asked once more, and approves nothing (I5)", (_, outcome) => {
  const run = reported();
  run.when(run.phaseEnds("a", outcome));
  expect(run.task("a").phase).toBe("reviewing");
  run.when(run.phaseEnds("a", outcome));
  expect([run.task("a").phase, findings(run)]).toEqual(["failed", ["deny review"]]);
});

test("a good review lifts no objection of the auditor's", () => {
  const run = reported();
  reviews(run, item("one"), item("two"));
  for (let gates = 0; gates < 2; gates++) run.when(run.gated("a", 1, 3, [deny("gate", "Red.")]));
  expect([run.task("a").phase, findings(run)]).toEqual(["failed", ["deny gate"]]);
});

test("`review: off` starts no reviewer", () => {
  expect(reported({ review: "off" }).owed()).toEqual(["gate a"]);
});

test("the reviewer has its own model and its own rests, and none of the executor's words", () => {
  const agents = { r: { harness: "jsonl", command: ["r"], env: {}, accounts: [], model: { plan: "own" } } };
  const run = given([{ id: "a", model: { plan: "theirs" } }], { reviewer: "r", agents });
  const proposed_actions = [{ tool: "Write", file_path: "a.txt", parameters: "", reasoning: "trust me" }];
  run.when(run.phaseEnds("a", { kind: "proposal", proposal: { proposed_actions } }));
  expect(order(run)).toMatchObject({
    phase: "review",
    subject: "proposal",
    task: { agent: "r", model: { plan: "own" } },
  });
  expect(JSON.stringify(order(run))).not.toContain("trust me");
  run.when(run.phaseEnds("a", { kind: "rate_limit", retry_after_ms: 5000 }));
  expect(run.state.resting).toMatchObject([{ agent: "r" }]);
});
