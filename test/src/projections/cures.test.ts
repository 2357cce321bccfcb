import fs from "node:fs";
import { expect, test } from "vitest";
import { createFinding } from "../../../src/model/findings.js";
import { RULES } from "../../../src/policies/index.js";
import { scope } from "../../../src/policies/scope.js";
import { findCure, formatFindingForPerson } from "../../../src/projections/cures.js";
import { judgeCase } from "../../../src/testing/table.js";

test("every built-in rule has a cure", () => {
  const pages = fs.readdirSync(new URL("../../../docs/rules", import.meta.url)).map((name) => name.slice(0, -3));
  const rules = [...RULES.map(({ name }) => name), ...pages.filter((name) => name !== "README")];
  expect(rules.filter((rule) => !findCure(createFinding(rule, "deny", "It happened.")))).toEqual([]);
});

test("the agent reads its advice, and a person their cure", async () => {
  const [finding] = await judgeCase(scope, { task: { files: ["a"] }, action: { tool: "Write", file_path: "b" } });
  expect(finding.message).toMatch(/^b is outside this task's files\. Leave it as it is, or report BLOCKED/);
  expect(formatFindingForPerson(finding, {})).toMatch(
    /files\.\n[^]*what to do: .*add it to the task's `files`.*`amend`/,
  );
  expect(formatFindingForPerson(finding, {})).not.toContain("BLOCKED");
});

test("a user's policy may have both voices, or only a message", async () => {
  const judge = async (found) => (await judgeCase({ name: "constructor", action: () => [found] }, "ls"))[0];
  const both = await judge({ message: "It logs.", advice: "Use the logger.", cure: "Ask the owners." });
  expect(both.message).toBe("It logs. Use the logger.");
  expect(formatFindingForPerson(both, {})).toBe("deny [constructor] It logs.\n  what to do: Ask the owners.");
  expect(formatFindingForPerson(await judge({ message: "No.", advice: 5 }), {})).toBe("deny [constructor] No.");
});
