import { describe, expect, test } from "vitest";
import { buildOrder } from "../../../machines/orchestrator/orders.js";
import { owed } from "../../../machines/orchestrator/owed.js";
import { deny } from "../../../src/model/findings.js";
import { FITTED_QUESTION } from "../../../src/model/review.js";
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

test("the reviewer is asked whether the source is fitted, and the answer stands for no criterion", () => {
  const run = reported();
  expect(order(run)).toMatchObject({ questions: [FITTED_QUESTION] });
  reviews(run, item("one"), item(FITTED_QUESTION));
  expect(run.task("a").phase).toBe("reviewing");
});

describe("a question of the auditor's", () => {
  const question = 'Does the objective ask for "sum 5" in place of 5?';
  const change = { ...deny("test-integrity", "add now gives another result."), severity: "escalate", question };

  function gate(run, found) {
    const input = run.gated("a", 1, 3, found);
    input.result.inspection.rerun = false;
    return run.when(input);
  }

  function questioned(found = [change]) {
    const run = reported();
    reviews(run, item("one"), item("two"));
    gate(run, found);
    return run;
  }

  test.each([
    ["passes", [item(question)], "landing", ["warn test-integrity"]],
    ["passes in other quotes", [item(question.replaceAll('"', "'"))], "landing", ["warn test-integrity"]],
    ["fails", [item(question, "fail")], "failed", ["deny test-integrity", "deny review"]],
    ["cannot tell", [item(question, "unclear")], "waiting", ["escalate test-integrity"]],
    ["leaves out", [item("one")], "waiting", ["escalate test-integrity"]],
  ])("that the reviewer %s", (_, items, phase, expected) => {
    const run = questioned();
    expect([order(run), run.state.queue.tasks]).toMatchObject([{ phase: "review", questions: [question] }, []]);
    expect(reviews(run, ...items)).not.toContain("gate.ordered");
    expect([run.task("a").phase, findings(run)]).toEqual([phase, expected]);
  });

  test("goes to a person if the reviewer crashes", () => {
    const run = questioned();
    run.when(run.phaseEnds("a", { kind: "failed", findings: [] }));
    expect(run.task("a").phase).toBe("waiting");
  });

  test("is not asked about work that is refused anyway", () => {
    expect(questioned([change, deny("scope", "Outside.")]).task("a").phase).toBe("failed");
  });

  test("goes to a person if there is no reviewer", () => {
    const run = given([{ id: "a", mode: "direct" }]);
    run.when(run.passes("a"));
    gate(run, [change]);
    expect(run.task("a").phase).toBe("waiting");
  });

  test("is gated again if the config was read again in the meantime (I6)", () => {
    const run = questioned();
    run.when({ type: "reload", data: { settings: run.state.settings, plan: run.state.written } });
    expect(reviews(run, item(question))).toContain("gate.ordered");
  });
});
