import { expect, test } from "vitest";
import { buildSarif } from "../../../src/projections/sarif.js";

test.each([
  ["a b/ü.txt", "a%20b/%C3%BC.txt"],
  ["half\ud83d.txt", "half%EF%BF%BD.txt"],
  [undefined, "first.js"],
])("a finding about %j is placed at %s", (path, uri) => {
  const findings = [{ rule: "own", severity: "deny", message: "No.", path }];
  const [result] = buildSarif({ findings, paths: ["first.js"] }, "1").runs[0].results;
  expect(result.locations[0].physicalLocation.artifactLocation.uri).toBe(uri);
});
