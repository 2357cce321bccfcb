import { expect, test } from "vitest";
import { formatTestName } from "../../../src/model/named-tests.js";
import { readJunit } from "../../../src/runners/junit.js";
import { readTestResults, readTestRuns } from "../../../src/runners/results.js";

const describeTests = (tests) => tests.map((one) => `${one.status}: ${formatTestName(one)}`);

test.each([
  ["PHPUnit", "FAILURES!\nTests: 4, Assertions: 2, Failures: 1, Skipped: 1."],
  ["nextest", "     Summary [   0.012s] 3 tests run: 2 passed, 1 failed, 1 skipped"],
  ["Bun", " 2 pass\n 1 skip\n 1 fail\nRan 4 tests across 1 file. [71.00ms]"],
  ["Deno", "\u001b[31mFAILED\u001b[0m | 2 passed | 1 failed | 1 ignored (60ms)"],
  ["jasmine", "4 specs, 1 failure, 1 pending spec"],
  ["RSpec", "4 examples, 1 failure, 1 pending"],
])("the summary of %s is counted", (_runner, output) => {
  expect(readTestResults(output)).toMatchObject({ ran: 3, failed: 1, skipped: 1, tests: undefined });
});

const CARGO = `     Running unittests src/lib.rs (target/debug/deps/calc-0a1b2c3d4e5f6a7b)
test tests::adds ... ok
test tests::divides - should panic ... FAILED
test result: FAILED. 1 passed; 1 failed; 0 ignored; 0 measured; 0 filtered out; finished in 0.00s
`;

test("cargo's tests are named, and it is known to stop at a failed target", () => {
  const [run] = readTestRuns(CARGO);
  expect(describeTests(run.tests)).toEqual(["passed: calc > tests > adds", "failed: calc > tests > divides"]);
  expect(run.problem).toContain("--no-fail-fast");
  expect(readTestRuns(`${CARGO}error: 1 target failed:`)[0].problem).toBeUndefined();
  expect(readTestRuns(`${CARGO}error: 2 targets failed:`)[0].problem).toContain("outside a test");
});

test("nextest names a failure once, and says when it was cancelled", () => {
  const failure = "        FAIL [   0.004s] (1/3) calc tests::divides";
  const [run] = readTestRuns(`${failure}\n     Summary [   0.012s] 1/3 tests run: 0 passed, 1 failed\n${failure}`);
  expect(describeTests(run.tests)).toEqual(["failed: calc > tests > divides"]);
  expect(run.problem).toContain("--no-fail-fast");
});

test.each([
  ["=== RUN   TestA\n--- FAIL: TestA (0.00s)\npanic: boom [recovered]\nFAIL\tx/calc\t0.01s"],
  ["=== RUN   TestA\n--- FAIL: TestA (0.00s)\n=== RUN   TestB\nexit status 1\nFAIL\tx/calc\t0.01s"],
  ["FAIL\tx/calc [build failed]"],
])("a Go package that does not come to its end is a problem: %j", (output) => {
  expect(readTestRuns(output)[0].problem).toContain("x/calc");
});

test("JUnit XML is read through nested suites, and a cut report is not", () => {
  const xml = `<?xml version="1.0"?><testsuites><testsuite name="all"><testsuite name="Calc">
    <testcase name="1 &lt; 2" classname="x.CalcTest"/>
    <testcase name="007"><error message="boom">trace</error></testcase>
    <testcase name="later"><skipped/></testcase>
    </testsuite></testsuite></testsuites>`;
  expect(describeTests(readJunit(xml))).toEqual([
    "passed: x.CalcTest > 1 < 2",
    "failed: Calc > 007",
    "skipped: Calc > later",
  ]);
  expect(readJunit(xml.slice(0, 150))).toBeUndefined();
});
