import type { TestRunner } from "./runner.js";
import { readFirstNumber, readSummaries } from "./summaries.js";

export const bun: TestRunner = {
  name: "bun test",
  readOutput: (lines) =>
    readSummaries(
      lines,
      [/^ +\d+ pass$/, (line) => ({ passed: readFirstNumber(line) })],
      [/^ +\d+ fail$/, (line) => ({ failed: readFirstNumber(line) })],
      [/^ +\d+ (skip|todo)$/, (line) => ({ skipped: readFirstNumber(line) })],
    ),
};
