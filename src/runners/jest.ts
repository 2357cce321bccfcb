import type { TestRunner } from "./runner.js";
import { readCountsInWords, readSummaries } from "./summaries.js";

export const jest: TestRunner = {
  name: "jest",
  configFiles: /(^|\/)jest\.(config|workspace|projects|setup|conf)\b[^/]*$|(^|\/)setupTests\.\w+$/,
  readOutput: (lines) => readSummaries(lines, [/^ *Tests: +(\d+ [a-z]|no tests)|^No tests? found/, readCountsInWords]),
  invocation: /^(jest|react-scripts test|node (-\S+ )*\S*node_modules\/\S*jest(\.js)?)( |$)/,
  otherCause: /^Jest: .*(threshold|[Cc]overage data)/,
  command: /jest/,
  nameFilter: /\s(-t|--testNamePattern)[\s=](?!['"]?\^\$)/,
  noSuchTest: /No tests? found/,
  programs: ["jest"],
  packageJsonKeys: ["jest"],
  npmPackages: ["jest"],
};
