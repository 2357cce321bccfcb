import type { TestRunner } from "./runner.js";
import { readCountsInWords, readSummaries } from "./summaries.js";

export const deno: TestRunner = {
  name: "deno test",
  readOutput: (lines) => readSummaries(lines, [/^(ok|FAILED) \| \d+ passed/, readCountsInWords]),
};
