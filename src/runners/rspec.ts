import type { TestRunner } from "./runner.js";
import { readExamples, readSummaries } from "./summaries.js";

export const rspec: TestRunner = {
  name: "rspec",
  configFiles: /(^|\/)\.rspec$/,
  command: /rspec/,
  readOutput: (lines) => readSummaries(lines, [/^\d+ examples?, \d+ failures?/, readExamples]),
  invocation: /^rspec( |$)/,
  // SimpleCov does not check its minimum after a failed test.
  otherCause: /^Stopped processing SimpleCov|^SimpleCov failed with exit/,
};
