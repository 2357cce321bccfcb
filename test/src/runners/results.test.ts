import { expect, test } from "vitest";
import { readTestResults } from "../../../src/runners/results.js";

test.each([
  ["node:test", "# tests 4\n# pass 2\n# fail 1\n# skipped 1", 3, 1],
  ["node:test, with a file that is no case", "ok 1 - /x/test/helper.js\nℹ pass 3\nℹ fail 0", 2, 0],
  ["jest", "Test Suites: 1 failed, 1 total\nTests:       1 failed, 2 skipped, 3 passed, 6 total", 4, 1],
  ["vitest", " Test Files  2 passed (2)\n\u001b[2m      Tests \u001b[22m 1 failed | 2 passed (3)", 3, 1],
  ["mocha", "  3 passing (4ms)\n  1 pending\n  2 failing", 5, 2],
  ["pytest", "======= 1 failed, 2 passed, 1 xfailed in 0.12s =======", 3, 1],
  ["pytest, with nothing to run", "no tests ran in 0.01s", 0, 0],
  ["unittest", "Ran 5 tests in 0.001s\n\nFAILED (failures=1, skipped=1, expected failures=1)", 3, 1],
  ["go test -v", "=== RUN   TestA\n--- PASS: TestA (0.00s)\n--- SKIP: TestB (0.00s)\nok  \tx/calc\t0.1s", 1, 0],
  ["go test", "?   \tx/cmd\t[no test files]\nok  \tx/calc\t0.1s", undefined, 0],
  ["go test, with nothing to run", "ok  \tx/calc\t0.1s [no tests to run]", 0, 0],
  ["cargo", "test result: ok. 2 passed; 0 failed; 1 ignored\ntest result: ok. 0 passed; 0 failed; 0 ignored", 2, 0],
  ["plain TAP", "1..3\nok 1 a\nnot ok 2 b\nok 3 c # skip", 2, 1],
  ["make, with nothing to do", "make: 'test' is up to date.\n", 0, 0],
  ["make, with nothing to build", "make: Nothing to be done for 'all'.\n", undefined, 0],
  ["make, and then a program", "make: 'tests' is up to date.\nall good\n", undefined, 0],
  ["anything else", "all good", undefined, 0],
])("%s", (_, output, ran, failed) => {
  expect(readTestResults(output)).toMatchObject({ ran, failed });
});

test.each([
  "# pass 2\n# skipped 1\n# todo 1",
  "Tests:       1 skipped, 1 todo, 3 passed, 5 total",
  "  3 passing (4ms)\n  2 pending",
  "2 passed, 1 skipped, 1 xfailed, 4 deselected in 0.12s",
  "Ran 5 tests in 0.001s\n\nOK (skipped=1, expected failures=1)",
  "=== RUN   TestA\n--- SKIP: TestA (0.00s)\n--- SKIP: TestB (0.00s)",
  "test result: ok. 2 passed; 0 failed; 2 ignored",
  "1..3\nok 1 a\nnot ok 2 b # TODO\nok 3 c # skip",
])("two are skipped in %j", (output) => {
  expect(readTestResults(output).skipped).toBe(2);
});
