import type { TestRunner } from "./runner.js";
import { readFirstNumber, readSummaries } from "./summaries.js";

const WHOLE_FILE = /^(?:ok \d+ -|✔) (\S+\.[cm]?[jt]s)(?: \([\d.]+ms\))?$/;

export const nodeTest: TestRunner = {
  name: "node:test",
  configFiles: /(^|\/)node\.config\.json$/,
  // Tape prints the same summary lines, so they are counted here for both.
  readOutput: (lines) => ({
    ...readSummaries(
      lines,
      [/^[#ℹ] pass +\d+$/, (line) => ({ passed: readFirstNumber(line) })],
      [/^[#ℹ] fail +\d+$/, (line) => ({ failed: readFirstNumber(line) })],
      [/^[#ℹ] (skipped|todo) +\d+$/, (line) => ({ skipped: readFirstNumber(line) })],
    ),
    wholeFiles: lines.flatMap((line) => WHOLE_FILE.exec(line)?.[1] ?? []),
  }),
  invocation: /^(node|tsx) ((.* )?--test( |$)|(-\S+ )*\S+\.(test|spec)\.[cm]?[jt]s$)/,
  otherCause: /^[#ℹ] Error: .* coverage does not meet threshold/,
  command: /node\b.* --test/,
  nameFilter: /\s--test-name-pattern[\s=](?!['"]?\^\$)/,
  programs: ["node"],
  npmPackages: ["node"],
};
