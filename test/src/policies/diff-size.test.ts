import { test } from "vitest";
import { diffSize } from "../../../src/policies/diff-size.js";
import { testPolicy } from "../../../src/testing.js";

const lines = (count) => "line\n".repeat(count);

testPolicy(test, diffSize, {
  allows: [
    { name: "a few hundred lines", changes: { "a.js": lines(400) } },
    { name: "a lockfile", changes: { "package-lock.json": lines(5000) } },
    {
      name: "a task with many criteria",
      task: { acceptance: Array(10).fill("works") },
      changes: { "a.js": lines(1000) },
    },
    { name: "a codemod", task: { run: "codemod" }, changes: { "a.js": lines(5000) } },
  ],
  warns: [{ name: "a thousand lines for one file", task: { files: ["a.js"] }, changes: { "a.js": lines(1000) } }],
});
