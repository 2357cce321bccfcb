import { test } from "vitest";
import { tools } from "../../../src/policies/tools.js";
import { testPolicy } from "../../../src/testing.js";

testPolicy(test, tools, {
  defaults: { task: { tools: ["Write"], gate: "npm test" } },
  allows: ["npm test", { action: { tool: "Write", file_path: "a" } }, { action: { tool: "Read", file_path: "a" } }],
  denies: ["ls", { action: { tool: "Edit", file_path: "a" }, findings: [{ expected: "Write", actual: "Edit" }] }],
});
