import { expect, test } from "vitest";
import { collectAttempts } from "../../../src/projections/attempts.js";
import { formatTaskOnScreen } from "../../../src/projections/show/task.js";
import { given, objectId } from "../../support/given.js";

function show(run, details, screen) {
  const stories = collectAttempts(run.sealed.map(({ event }) => event).filter(({ task }) => task === "a"));
  const history = stories.map((story) => ({ ...story, failed_tests: [], phases: [], ...details }));
  const shown = { state: run.state, task: run.task("a"), driven: false, history, artifacts: [], next: [] };
  return formatTaskOnScreen(shown, screen, { command: "countersign show a --full", why: "see all" });
}

function judge(findings) {
  const run = given([{ id: "a", mode: "direct", attempts: 1 }]);
  run.when(run.passes("a"));
  const inspection = {
    parent_tree: objectId(1),
    tree: objectId(3),
    paths: ["a"],
    findings,
    evidence: [],
    rerun: false,
  };
  run.when(run.reply("a", { kind: "gate", inspection }));
  return run;
}

test("a person who is asked to approve sees every objection, however small the screen", () => {
  const findings = [..."123456"].map((n) => ({ rule: "mine", severity: "escalate", message: `Question ${n}.` }));
  expect(show(judge(findings), {}, { rows: 10, columns: 80 }).match(/Question \d/g)).toHaveLength(6);
});

test("on a small screen, failing tests keep their names and the diff gives way", () => {
  const failed_tests = [..."1234"].map((n) => ({ name: `test ${n}`, groups: [], message: "a long\nmessage" }));
  const run = judge([{ rule: "gate", severity: "deny", message: "It failed." }]);
  const [small, large] = [18, 40].map((rows) =>
    show(run, { failed_tests, patch: "+line\n".repeat(99) }, { rows, columns: 160 }),
  );
  expect([small.match(/test \d/g).length, small.includes("Diff"), large.includes("Diff")]).toEqual([4, false, true]);
  expect([small.split("\n").length <= 18, large.split("\n").length <= 40]).toEqual([true, true]);
});

test("the output that an agent gave with ISSUES is shown, because no gate has run", () => {
  const report = { status: "ISSUES", summary: "", concerns: [], validation: { command: "t", output: "not ok - adds" } };
  expect(show(judge([]), { report }, { rows: 24, columns: 80 })).toContain("not ok - adds");
});
