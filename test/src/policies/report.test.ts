import { test } from "vitest";
import { reportPolicy } from "../../../src/policies/report.js";
import { testPolicy } from "../../../src/testing.js";

testPolicy(test, reportPolicy, {
  allows: [{ changes: { "a.js": "" } }, { changes: { "yarn.lock": "" }, report: { files_created: [] } }],
  warns: [
    { changes: { "a.js": "" }, report: { files_created: [] } },
    { changes: { "b.js": "" }, report: { files_modified: ["c.js"] } },
  ],
});
