import { expect, test } from "vitest";
import { formatAnnotations, formatStepSummary } from "../../../src/projections/github-check.js";

const LABELS = { tests: "ok", rules: "" };
const auditOf = (findings) => ({
  ...{ status: "deviation", findings, paths: ["a.js"], head: "1", merge_base: "2", evidence: [] },
  first_change: { path: "a.js", line: 21 },
});

test("no text can end an annotation or start another, and one without a place goes on the first change", () => {
  const findings = [
    { rule: "own", severity: "warn", message: "100%\r\n::error::forged", path: "a,b:c.js", line: 3 },
    { rule: "gate", severity: "escalate", message: "Red.", actual: "exit 1", allowed_by: "changes_tests" },
  ];
  expect(formatAnnotations(auditOf(findings), LABELS)).toEqual([
    '::error file=a.js,line=21,title=countersign%3A gate::Red.%0AOn a pull request, a maintainer accepts this with the label "ok".%0AActual: exit 1',
    "::warning file=a%2Cb%3Ac.js,line=3,title=countersign%3A own::100%25%0A::error::forged",
  ]);
});

test("many findings stay within GitHub's limits, and their text stays text", () => {
  const finding = {
    rule: "own",
    severity: "deny",
    message: "<img src=x> [a](b)",
    actual: `\`\`\`\n${"ü".repeat(8000)}`,
  };
  const audit = auditOf(Array(100).fill(finding));
  expect(formatAnnotations(audit, LABELS)).toHaveLength(10);
  const summary = formatStepSummary(audit, LABELS, []);
  expect(Buffer.byteLength(summary)).toBeLessThan(2 ** 20);
  expect(summary).toContain("> \\<img src=x\\> \\[a\\](b)\n\n````text\n");
  expect(summary).toMatch(/log has \d+ more findings/);
});
