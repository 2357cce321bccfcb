import { expect, test } from "vitest";
import { describeWaitReason } from "../../../src/projections/wait-reasons.js";
import { findStartBlocker } from "../../../src/state/start-blockers.js";
import { History, runStarted } from "../../support/given.js";

test.each([
  [{ needs: ["a"] }, {}, { kind: "needs", tasks: ["a"] }, "needs a"],
  [{ files: ["src/**"] }, {}, { kind: "overlap", task: "a" }, "its files overlap those of a"],
  [{}, { concurrency: 1 }, { kind: "noFreeSlot" }, "ready, and every slot is taken"],
  [{}, { budget: { tokens: 0 } }, { kind: "budgetSpent" }, "the budget is spent"],
])("the scheduler and the status agree on a task with %j under %j", (spec, settings, blocker, reason) => {
  const run = new History();
  run.append([
    runStarted(
      [
        { id: "a", files: ["src/a.js"] },
        { id: "b", ...spec },
      ],
      settings,
    ),
  ]);
  run.when({ type: "tick" });
  expect(run.task("b").phase).toBe("pending");
  expect(findStartBlocker(run.state, run.task("b"))).toEqual(blocker);
  expect(describeWaitReason(run.state, run.task("b"))).toBe(reason);
});

test("a task whose files overlap does not keep the next one from starting", () => {
  const run = new History();
  run.append([
    runStarted([
      { id: "a", files: ["x"] },
      { id: "b", files: ["x"] },
      { id: "c", files: ["y"] },
    ]),
  ]);
  run.when({ type: "tick" });
  expect(run.state.active).toEqual(["a", "c"]);
});
