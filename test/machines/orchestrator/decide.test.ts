import { expect, test } from "vitest";
import { given, objectId } from "../../support/given.js";

const direct = (id, more = {}) => ({ id, mode: "direct", ...more });
const red = [{ rule: "gate", severity: "deny", message: "It failed." }];

test("ready tasks start in plan order, but never beside one whose files overlap", () => {
  const run = given(
    [direct("a", { files: ["src/**"] }), direct("b", { files: ["src/b.js"] }), direct("c"), direct("d")],
    { concurrency: 2 },
  );
  expect(run.owed()).toEqual(["phase a", "phase c"]);
});

test("a repeated reply changes nothing (I4)", () => {
  const run = given([{ id: "a" }]);
  const reply = run.phaseEnds("a", { kind: "proposal", proposal: { proposed_actions: [] } });
  expect(run.when(reply)).toEqual(["phase.finished", "proposal.submitted"]);
  expect(run.when(reply)).toEqual([]);
});

test("a repeated call is logged once (I4)", () => {
  const run = given([direct("a")]);
  const call = { kind: "action", action: { tool: "Read", file_path: "a", parameters: "" }, checkout: "/c" };
  const input = { type: "call", job: run.task("a").job, number: 1, call, findings: [] };
  expect([run.when(input), run.when(input)]).toEqual([["action.audited"], []]);
});

test("a green gate behind a red one gets no verdict, and is gated again without it (I6)", () => {
  const run = given([direct("a", { attempts: 1 }), direct("b")]);
  run.when(run.passes("a"));
  run.when(run.passes("b"));
  expect(run.when(run.gated("b", 3, 4))).toEqual(["gate.finished"]);
  run.when(run.gated("a", 1, 3, red));
  expect(run.owed()).toEqual(["gate a"]);
  run.when(run.gated("a", 1, 3, red));
  expect([run.task("a").phase, ...run.owed()]).toEqual(["failed", "keep a", "gate b"]);
  expect(run.when(run.gated("b", 1, 5))).toEqual(["gate.finished", "report.validated"]);
  expect(run.task("b").attempt.approval.data.landing).toMatchObject({ tree: objectId(5), parent: objectId(0) });
});

test("no gate is started behind a failure that is yet to run alone", () => {
  const run = given([direct("a"), direct("b"), direct("c")]);
  for (const id of "ab") run.when(run.passes(id));
  run.when(run.gated("b", 3, 4, red));
  run.when(run.passes("c"));
  expect(run.owed()).toEqual(["gate a"]);
});

test.each([
  [{}, ["gate b"]],
  [{ gate_concurrency: 2 }, ["gate b", "gate c"]],
  [{ concurrency: 12 }, ["gate b", "gate c", "gate d"]],
])("while gates often fail, fewer run at once: %o", (settings, gates) => {
  const tasks = [..."abcd"].map((id) => direct(id, { attempts: 1 }));
  const run = given(tasks, settings);
  for (const id of "abcd") run.when(run.passes(id));
  run.when(run.gated("a", 1, 3, red));
  run.when(run.gated("a", 1, 3, red));
  expect(run.owed()).toEqual(["keep a", ...gates]);
});

test("a lost job uses up no attempt, and the fifth halts the run (I11)", () => {
  const run = given([direct("a")]);
  const phases = [1, 2, 3, 4, 5].map(() => {
    run.when({ type: "stopped", job: run.task("a").job, reason: "lost" });
    return run.state.phase;
  });
  expect(phases).toEqual(["running", "running", "running", "running", "halted"]);
  expect(run.task("a").used).toBe(0);
});
