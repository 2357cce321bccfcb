import { test } from "vitest";
import { unapproved } from "../../../src/policies/unapproved.js";
import { testPolicy } from "../../../src/testing.js";

testPolicy(test, unapproved, {
  defaults: { task: { mode: "strict" }, approved: ["ls", { tool: "Write", file_path: "a.js" }] },
  allows: [
    "ls",
    { action: { tool: "Edit", file_path: "./a.js" } },
    { action: "pwd", task: { mode: "amend" } },
    { changes: { "a.js": "" } },
  ],
  denies: [
    "ls -a",
    { action: { tool: "Delete", file_path: "a.js" } },
    { action: "ls", stage: "propose" },
    { changes: { "b.js": "" } },
  ],
});
