import { test } from "vitest";
import { scope } from "../../../src/policies/scope.js";
import { testPolicy } from "../../../src/testing.js";

const writing = (file_path, ...files) => ({
  name: `${file_path}, with ${files.join(" ")}`,
  action: { tool: "Write", file_path },
  task: { files },
});

testPolicy(test, scope, {
  defaults: { alwaysAllow: ["**/*.snap"], guarded: ["plan.yaml"] },
  allows: [
    writing("src/a.js", "src/a.js"),
    writing("./src/a.js", "src/a.js"),
    writing("src/deep/.hidden", "src"),
    writing("app/[id]/page.js", "app/[id]/page.js"),
    writing("package-lock.json", "src/a.js"),
    writing("test/a.snap", "src/a.js"),
    writing("plan.yaml", "plan.yaml"),
    { name: "a proposed path", changes: { "a.js": "" }, approved: [{ tool: "Write", file_path: "a.js" }], touched: [] },
    { name: "any path, when calls were not audited", changes: { "a.js": "" } },
  ],
  denies: [
    writing("src/a.json", "src/a.js"),
    writing("src/../../src/a.js", "src/a.js"),
    writing("src/gen/a.js", "src/**", "!src/gen/**"),
    writing("/etc/passwd", "**"),
    writing(".git/config", "**"),
    writing("plan.yaml", "**"),
    { name: "a path that was never proposed", changes: { "a.js": "" }, touched: [] },
    { changes: { "a.js": "", "b.js": "" }, task: { files: ["a.js"] }, findings: [{ path: "b.js" }] },
  ],
});
