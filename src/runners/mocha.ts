import type { TestRunner } from "./runner.js";
import { readFirstNumber, readSummaries } from "./summaries.js";

export const mocha: TestRunner = {
  name: "mocha",
  configFiles: /(^|\/)(\.mocharc[^/]*|mocha\.opts)$/,
  readOutput: (lines) =>
    readSummaries(
      lines,
      [/^ +\d+ passing \(/, (line) => ({ passed: readFirstNumber(line) })],
      [/^ +\d+ failing$/, (line) => ({ failed: readFirstNumber(line) })],
      [/^ +\d+ pending$/, (line) => ({ skipped: readFirstNumber(line) })],
    ),
  invocation: /^_?mocha( |$)/,
  command: /mocha/,
  nameFilter: /\s(-g|--grep)[\s=](?!['"]?\^\$)/,
  programs: ["mocha"],
  packageJsonKeys: ["mocha"],
  npmPackages: ["mocha"],
};
