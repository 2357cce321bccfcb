import { expect, test } from "vitest";
import { parseFields } from "../../../services/cli/library/fields.js";

test("fields become the options that the same flags would give", () => {
  const fields = {
    base: "main",
    uncommitted: false,
    changesTests: true,
    files: "src/**",
    knownFailure: [],
    sarif: true,
  };
  expect(parseFields("audit", fields)).toEqual({ base: "main", changesTests: true, files: ["src/**"], sarif: true });
  expect(parseFields("run", { concurrency: 2, only: ["a", "b"] })).toEqual({ concurrency: 2, only: ["a", "b"] });
});

test.each([
  ["audit", { changes_tests: true }, 'audit has no field "changes_tests". Did you mean "changesTests"?'],
  ["run", { onevent: {} }, 'Did you mean "onEvent"?'],
  ["audit", { gate: true }, "gate cannot be true. Give a text."],
  ["audit", { gate: " " }, "It is empty."],
  ["audit", { files: [] }, "It is empty."],
  ["audit", { each: "false" }, "Give true or false."],
  ["replay", { until: 0.5 }, "Give a whole number from 1."],
  ["run", { maxWait: "soon" }, "a time with its unit"],
])("%s refuses %j", (command, fields, message) => {
  expect(() => parseFields(command, fields)).toThrow(message);
});
