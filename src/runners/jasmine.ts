import type { TestRunner } from "./runner.js";
import { readExamples, readSummaries } from "./summaries.js";

export const jasmine: TestRunner = {
  name: "jasmine",
  readOutput: (lines) =>
    readSummaries(lines, [/^\d+ specs?, \d+ failures?/, readExamples], [/^No specs found$/, () => ({})]),
};
