import { expect, test } from "vitest";
import { matchesAnyRunner, startsRunner } from "../../../src/runners/index.js";
import { readTestResults } from "../../../src/runners/results.js";

test("the results of several runners add up, and a TAP line is not counted twice", () => {
  const output = "1..2\nok 1 a\nok 2 b\n# pass 2\nTests: 1 failed, 3 passed, 4 total\n4 passed, 1 skipped in 0.1s";
  expect(readTestResults(output)).toMatchObject({ ran: 10, failed: 1, skipped: 1 });
});

test("a runner that did not count its tests makes the total unknown", () => {
  const results = readTestResults("# pass 2\nok  \tx/calc\t0.1s");
  expect(results.ran).toBeUndefined();
});

test.each([
  ["npx jest --ci", true],
  ["python -m unittest", true],
  ["cargo test", true],
  ["cargo build", false],
  ["java -jar my-jest", false],
])("%s starts a runner: %s", (command, starts) => {
  expect(startsRunner(command)).toBe(starts);
});

test.each([
  ["configFiles", "web/vitest.config.ts", true],
  ["configFiles", "src/config.ts", false],
  ["nameFilter", "pytest -k adds", true],
  ["nameFilter", "go test -run ^$ -bench .", false],
] as const)("%s matches %s: %s", (pattern, text, matches) => {
  expect(matchesAnyRunner(pattern, text)).toBe(matches);
});
