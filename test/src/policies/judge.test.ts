import { expect, test } from "vitest";
import { judgeResult } from "../../../src/policies/judge.js";

const judge = (result, rules = {}) =>
  judgeResult(
    { policies: [{ name: "mine", result }], rulebook: { rules, always_allow: [], guarded: [] } },
    { task: {}, changes: [] },
  );

test.each([
  ["throws", () => Promise.reject(new Error("broken"))],
  ["answers true", () => true],
  ["answers a finding with no message", () => [{}]],
])("a policy that %s refuses, whatever the config says (I5)", async (_, result) => {
  expect(await judge(result, { "policy-error": "off" })).toMatchObject([{ rule: "policy-error", severity: "deny" }]);
});

test.each([
  [undefined, ["deny"]],
  ["warn", ["warn"]],
  ["escalate", ["escalate"]],
  ["off", []],
])("a rule set to %s gives %j", async (level, severities) => {
  const findings = await judge(() => [{ message: "No." }], { mine: level });
  expect(findings.map(({ severity }) => severity)).toEqual(severities);
});
