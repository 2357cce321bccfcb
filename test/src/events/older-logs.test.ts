import { expect, test } from "vitest";
import { completeFinding, waitsForTasks } from "../../../src/events/older-logs.js";
import { deny } from "../../../src/model/findings.js";

test("a finding of release 0.1.0 gets the facts that its text states", () => {
  expect(completeFinding(deny("gate", "The gate failed.", { actual: "exited 3\nnot ok" })).exit).toBe(3);
  const failure = deny("policy-error", "The policy no-console failed. Mend it, then resume --reload.");
  expect(completeFinding(failure).policy).toBe("no-console");
  expect(completeFinding(deny("scope", "a.js is out of scope."))).toEqual(deny("scope", "a.js is out of scope."));
});

test("a stored field wins over the text", () => {
  expect(completeFinding(deny("gate", "It failed.", { actual: "exited 3", exit: 4 })).exit).toBe(4);
  expect(waitsForTasks({ reason: "Reworded.", for_tasks: true })).toBe(true);
  expect(waitsForTasks({ reason: "A person must decide on a." })).toBe(true);
  expect(waitsForTasks({ reason: "The budget is spent." })).toBe(false);
});
