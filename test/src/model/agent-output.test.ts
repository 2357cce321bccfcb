import { expect, test } from "vitest";
import { limitReport, reportSchema } from "../../../src/model/agent-output.js";

test("a report's long output keeps the failure in its middle, which the next attempt needs", () => {
  const passes = "ok 1 - passes\n".repeat(2000);
  const validation = { output: `${passes}not ok 2 - adds days\n${passes}` };
  const { output } = limitReport(reportSchema.parse({ status: "ISSUES", validation })).validation;
  expect(output).toContain("not ok 2 - adds days");
  expect(output.length).toBeLessThan(4200);
});
