import { test } from "vitest";
import { empty } from "../../../src/policies/empty.js";
import { testPolicy } from "../../../src/testing.js";

testPolicy(test, empty, {
  allows: [{ changes: { "a.js": "" } }, { changes: {}, task: { allow_empty: true } }],
  denies: [{ changes: {} }, { changes: { "a.js": "same" }, before: { "a.js": "same" } }],
});
