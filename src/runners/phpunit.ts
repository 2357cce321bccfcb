import type { RunnerCounts, TestRunner } from "./runner.js";
import { readFirstNumber, readSummaries } from "./summaries.js";

export const phpunit: TestRunner = {
  name: "PHPUnit",
  configFiles: /(^|\/)phpunit(\.dist)?\.xml(\.dist)?$/,
  command: /phpunit/,
  readOutput: (lines) =>
    readSummaries(
      lines,
      [/^OK \(\d+ tests?, /, (line) => ({ passed: readFirstNumber(line) })],
      [/^Tests: \d+, Assertions: /, readSummary],
      [/^No tests executed!$/, () => ({})],
    ),
  writesJunit: true,
  invocation: /^(php .*)?phpunit(\.phar)?( |$)/,
  stopsEarly: {
    pattern: /--stop-on-|stopOn\w+="true"/,
    files: ["phpunit.xml", "phpunit.xml.dist", "phpunit.dist.xml"],
  },
  otherCause: /^Tests: \d+, Assertions: .*(Warnings|Risky): /,
};

/** Reads a line such as "Tests: 4, Assertions: 3, Failures: 1, Skipped: 1." */
function readSummary(line: string): RunnerCounts {
  const count = (key: string): number => Number(new RegExp(`${key}: (\\d+)`).exec(line)?.[1] ?? 0);
  const [failed, skipped] = [count("Failures") + count("Errors"), count("Skipped") + count("Incomplete")];
  return { passed: count("Tests") - failed - skipped, failed, skipped };
}
