import { expect, test } from "vitest";
import { RULES } from "../../../src/policies/index.js";

test("each rule is listed once", () => {
  expect(new Set(RULES.map(({ name }) => name)).size).toBe(RULES.length);
});

test("each policy has its rule's name, because its findings carry that name", () => {
  expect(RULES.filter(({ name, policies }) => policies.some((policy) => policy.name !== name))).toEqual([]);
});

test("the config cannot lower a rule that a person cannot waive", () => {
  expect(RULES.filter(({ configurable, waivable }) => configurable && !waivable)).toEqual([]);
});
