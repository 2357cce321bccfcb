import type { TestRunner } from "./runner.js";
import { readCountsInWords, readSummaries } from "./summaries.js";

export const vitest: TestRunner = {
  name: "vitest",
  configFiles: /(^|\/)(vitest|vite)\.(config|workspace|projects|setup|conf)\b[^/]*$/,
  readOutput: (lines) => readSummaries(lines, [/^ *Tests +(\d|no tests)|^No tests? files found/, readCountsInWords]),
  invocation: /^vitest( |$)/,
  otherCause: /^ERROR: .* threshold/,
  command: /vitest/,
  nameFilter: /\s(-t|--testNamePattern)[\s=](?!['"]?\^\$)/,
  noSuchTest: /No tests? (files?|suite) found/,
  sharedConfigFiles: /(^|\/)vite\.config/,
  programs: ["vitest"],
  packageJsonKeys: ["vitest"],
  npmPackages: ["vitest"],
};
