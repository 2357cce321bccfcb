import type { TestRunner } from "./runner.js";
import { readCountsInWords, readSummaries } from "./summaries.js";

export const jest: TestRunner = {
  name: "jest",
  configFiles: /(^|\/)jest\.(config|workspace|projects|setup|conf)\b[^/]*$|(^|\/)setupTests\.\w+$/,
  readOutput: (lines) => readSummaries(lines, [/^ *Tests: +(\d|no tests)|^No tests? found/, readCountsInWords]),
  command: /jest/,
  nameFilter: /\s(-t|--testNamePattern)[\s=](?!['"]?\^\$)/,
  noSuchTest: /No tests? found/,
  programs: ["jest"],
  packageJsonKeys: ["jest"],
  npmPackages: ["jest"],
};
