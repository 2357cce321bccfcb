import { expect, test } from "vitest";
import { readRetryAfterMs } from "../../../services/harnesses/failures.js";
import { readOutcomeFromText } from "../../../services/harnesses/final-message.js";

const report = JSON.stringify(
  { status: "PASS", summary: 'A } and a {"status": 1}', validation: { output: "ok" } },
  null,
  1,
);

test.each([
  report,
  `Done: {"proposed_actions": null, "report": ${report}}`,
  `Done.\n\`\`\`json\n${report}\n\`\`\`\nI used {braces} too.`,
  `At first {"status": "BLOCKED"}, but now:\n${report}`,
])("the report is found in %j", (text) => {
  expect(readOutcomeFromText("report", text)).toMatchObject({ kind: "report", report: { status: "PASS" } });
});

test.each([
  "",
  "All done, PASS.",
  report.slice(0, -3),
  '{"status": "FINE"}',
  '{"status"'.repeat(50_000) + "}".repeat(50_000),
])("no report, case %#", (text) => {
  expect(readOutcomeFromText("report", text)).toMatchObject({ kind: "failed", findings: [{ rule: "protocol" }] });
});

test.each([
  [{ proposed_actions: [], report: null }, "proposal"],
  [{ proposed_actions: [], report: { status: "PASS" } }, "proposal"],
  [{ proposed_actions: [], report: { status: "BLOCKED" } }, "report"],
  [{ status: "BLOCKED" }, "report"],
  [{ proposed_actions: null, report: null }, "failed"],
])("%j ends the proposing phase as: %s", (answer, kind) => {
  expect(readOutcomeFromText("proposal", JSON.stringify(answer)).kind).toBe(kind);
});

const inAnHour = Date.now() + 3_600_000;

test.each([
  [{ "retry-after": "3600" }, ""],
  [{ "retry-after": new Date(inAnHour).toUTCString() }, ""],
  [{ "retry-after": "1", "anthropic-ratelimit-unified-reset": `${inAnHour / 1000}` }, ""],
  [{}, JSON.stringify({ error: { resets_at: inAnHour / 1000 } })],
])("%j %s says to wait an hour", (headers, body) => {
  expect(readRetryAfterMs({ status: 429, headers, body }) / 3_600_000).toBeCloseTo(1, 1);
});

test("words about a wait are no wait", () => {
  expect(readRetryAfterMs({ status: 429, headers: {}, body: "Try again in 5 minutes." })).toBeUndefined();
});
