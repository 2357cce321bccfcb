import { restorePythonConfig } from "./config/python.js";
import type { TestRunner } from "./runner.js";
import { readCountsInWords, readSummaries } from "./summaries.js";

export const pytest: TestRunner = {
  name: "pytest",
  configFiles: /(^|\/)(\.?pytest\.(ini|toml)|\.coveragerc[^/]*)$/,
  readOutput: (lines) =>
    readSummaries(lines, [/^(=+ )?(no tests ran|\d+ [a-z]+(, \d+ [a-z ]+)*) in [\d.]+ ?s/, readCountsInWords]),
  restoreConfig: (path, before, after) => restorePythonConfig(path, before, after, /pytest|coverage/),
  invocation: /^(coverage run .*-m )?(pytest(-3)?|py\.test)( |$)/,
  otherCause: /^(FAIL Required test coverage|ERROR: Coverage failure)/,
  command: /pytest|py\.test/,
  nameFilter: /\s-k[\s=](?!['"]?\^\$)|::\w/,
  runsNothing: /--collect-only/,
  noSuchTest: /no tests ran|ERROR: not found/,
  programs: ["pytest"],
  shadowFiles: /^(src\/|tests?\/)?(_?pytest|pluggy)(\.py$|\/)|\.(dist|egg)-info\/entry_points\.txt$/,
  hooks: { files: /(^|\/)conftest\.py$/, line: /\bpytest_\w+|collect_ignore/ },
};
