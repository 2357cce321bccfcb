import { expect, test } from "vitest";
import { order, planned } from "../../support/plans.js";

const native = (tasks, flags = {}) => planned("p.json", JSON.stringify({ tasks }), flags);

test.each([
  [{ objective: "[TBD]", acceptance: ["[TBD: ask legal]", "It builds"] }, 1, 0],
  [{ title: "【待定】" }, 1, 0],
  [{ objective: "Store books.", acceptance: ["A book is found", "Colour: [TBD]"] }, 0, 1],
  [{ objective: "Remove each `[TBD]` from the docs." }, 0, 0],
  [{ objective: "[TBD]", done: true }, 0, 0],
])("%j has %i errors and %i warnings", (fields, errors, warnings) => {
  expect(native([{ id: "a", ...fields }])).toMatchObject({
    errors: { length: errors },
    warnings: { length: warnings },
  });
});

const steps = (length) => Array.from({ length }, (_, at) => `${at + 1}. Step`).join("\n");

test.each([
  [{ objective: steps(12), gate: "npm run build && npm test" }, undefined],
  [{ objective: steps(13) }, "13 steps"],
  [{ gate: "npm test && cargo test && pytest" }, "3 independent checks"],
  [{ objective: "1. Train (STOP line)\n2. Publish (human gate)" }, "2 human gates"],
])("size is a warning and never an error: %j", (fields, warning) => {
  expect(native([{ id: "a", ...fields }])).toMatchObject({
    errors: [],
    warnings: warning ? [expect.stringContaining(warning)] : [],
  });
});

const TASKS = [
  { id: "a" },
  { id: "ab", needs: ["a"] },
  { id: "cd", objective: "[TBD]" },
  { id: "ce", dropped: "too slow" },
];

test("--only prefers a whole id, takes in what it needs, and judges nothing else", () => {
  expect(order(native(TASKS, { only: ["a"] }))).toEqual(["a"]);
  const plan = native(TASKS, { only: ["ab"] });
  expect([order(plan), plan.errors]).toEqual([["a", "ab < a"], []]);
  expect(order(planned("spec-kit.md", undefined, { only: ["T002"] }))).toEqual(["T001-T003"]);
});

test.each([
  ["c", /could be cd, ce/],
  ["ce", /dropped \(too slow\)/],
  ["zz", /no task is called "zz"/],
])("--only %s is refused", (name, message) => {
  expect(native(TASKS, { only: [name] }).errors).toEqual([expect.stringMatching(message)]);
});
