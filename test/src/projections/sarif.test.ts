import { expect, test } from "vitest";
import { buildSarif } from "../../../src/projections/sarif.js";

test.each([
  ["a b/ü.txt", "a%20b/%C3%BC.txt", 1],
  ["half\ud83d.txt", "half%EF%BF%BD.txt", 1],
  [undefined, "first.js", 21],
])("a finding about %j is placed at %s:%d", (path, uri, startLine) => {
  const findings = [{ rule: "own", severity: "deny", message: "No.", path }];
  const [result] = buildSarif({ findings, first_change: { path: "first.js", line: 21 } }, "1").runs[0].results;
  expect(result.locations[0].physicalLocation).toMatchObject({ artifactLocation: { uri }, region: { startLine } });
});
