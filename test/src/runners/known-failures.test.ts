import { expect, test } from "vitest";
import { parse } from "yaml";
import { listGateSteps } from "../../../src/runners/gate-steps.js";
import { findDoubt, judgeKnownFailures, suggestKnownFailures } from "../../../src/runners/known-failures.js";

const failed = (name, more = {}) => ({ name, groups: [], status: "failed", ...more });
const red = (runner = "jest") => ({ runner, tests: [failed("old")] });
const green = (runner = "jest") => ({ runner, tests: [{ name: "fine", groups: [], status: "passed" }] });
const scripts = (all) => ({ "package.json": JSON.stringify({ scripts: all }) });

function doubt(command, files = {}, runs = [red()], more = {}) {
  return findDoubt({ exit: 1, output: "", runs, steps: listGateSteps(command, (path) => files[path]), ...more });
}

test.each([
  ["jest", {}],
  ["tsc && CI=1 npx jest --ci | tee log", {}],
  ["npm ci\nnpm test -- --ci", scripts({ pretest: "eslint .", test: "c8 jest" })],
  ["pnpm run check", scripts({ check: "npm run lint && npm run unit", lint: "eslint .", unit: "jest" })],
  ["cd web && yarn test", { "web/package.json": '\uFEFF{"scripts":{"test":"jest"}}' }],
  ["npm --prefix web test", { "web/package.json": '{"scripts":{"test":"jest"}}' }],
  [
    "make check",
    { Makefile: "J = npx jest\r\ncheck: lint unit\r\nlint:\r\n\teslint .\r\nunit:\r\n\t@$(J) \\\r\n --ci\r\n" },
  ],
  ["./test.sh", { "test.sh": "#!/bin/sh\nset -e\ntsc\njest\n" }],
  ["node build.js && jest", { "build.js": "console.log(1)" }],
])("the runner is the last step of %j", (command, files) => {
  expect(doubt(command, files)).toBeUndefined();
});

test.each([
  ["jest && eslint .", {}, "`eslint .` comes after"],
  ["jest\ntest -f x", {}, "`test -f x` comes after"],
  ["jest | grep passed", {}, "comes after"],
  ["jest; rm -rf .jest", {}, "comes after"],
  ["npm test", scripts({ test: "jest", posttest: "tsc" }), "`tsc` comes after"],
  ["npm test", scripts({ test: "npm run unit && tsc", unit: "jest" }), "`tsc` comes after"],
  ["npm test", scripts({ pretest: "jest a", test: "jest b" }), "may not have run"],
  ["npm test", scripts({ test: "npm test" }), "not clear"],
  ["npm test --workspaces", scripts({ test: "jest" }), "not clear"],
  ["npm test", scripts({ test: "run-s unit lint" }), "not clear"],
  ["make", { Makefile: "all: unit lint\nunit:\n\tjest\nlint:\n\teslint .\n" }, "`eslint .` comes after"],
  ["make test", { Makefile: "test:\n\tjest\n\ttsc\n" }, "`tsc` comes after"],
  ["make test", { Makefile: "include more.mk\ntest: unit lint\nunit:\n\tjest\n" }, "comes after"],
  ["make -k lint unit", { Makefile: "unit:\n\tjest\nlint:\n\teslint .\n" }, "not clear"],
  ["bash test.sh", { "test.sh": "set -e\njest\ntsc\n" }, "`tsc` comes after"],
  ["node unit.js && jest e2e", { "unit.js": "execSync('jest unit')" }, "not clear"],
  ["for one in */; do jest $one; done", {}, "not clear"],
  ["ls | xargs -n1 jest", {}, "not clear"],
  ["jest a && jest b", {}, "may not have run"],
  ["jest && pytest", {}, "may not have run"],
  ["./check", {}, "does not end with a test runner"],
])("a known failure may hide a step of %j", (command, files, reason) => {
  expect(doubt(command, files)).toContain(reason);
});

test("several runs are covered if only the last one failed", () => {
  expect(doubt("jest a && jest b", {}, [green(), red()])).toBeUndefined();
  expect(doubt("jest && uv run pytest", {}, [green(), red("pytest")])).toBeUndefined();
  expect(doubt("jest a || jest b", {}, [red(), red()])).toContain("may not have run");
});

test.each([
  ["jest", [green()], {}, "another reason"],
  ["jest", [{ ...red(), problem: "it stopped before its last test" }], {}, "it stopped"],
  ["jest", [red()], { exit: null }, "its own end"],
  ["timeout 5 jest", [red()], { exit: 124 }, "its own end"],
  ["jest", [red()], { output: 'Jest: "global" coverage threshold for lines (90%) not met: 50%' }, "coverage threshold"],
  ["go test -failfast ./...", [red("go test")], {}, "run to its end"],
  ["mvn verify", [red("JUnit XML")], {}, "does not end with"],
  ["mvn test", [red("JUnit XML")], { output: "[INFO] web ........ SKIPPED" }, "SKIPPED"],
])("the failed tests of %j are not the whole story", (command, runs, more, reason) => {
  expect(doubt(command, {}, runs, more)).toContain(reason);
});

const LEAP = failed("test_leap", { groups: ["Dates"], file: "tests/test_a.py" });
const judge = (tests, names) => judgeKnownFailures({ runs: [{ runner: "pytest", tests }] }, names);

test.each([
  "test_leap",
  " Dates >\u00a0test_leap",
  "tests/test_a.py::Dates::test_leap",
  "tests.test_a.Dates.test_leap",
])("%j names the test", (name) => expect(judge([LEAP], [name, "mended since"])).toEqual({ stillRed: [name] }));

test.each(["leap", "Dates", "tests/test_a.py", "Times > test_leap"])("%j does not name the test", (name) => {
  expect(judge([LEAP], [name]).reason).toContain("not known failures: Dates > test_leap");
});

test("one name does not cover a second test of that name", () => {
  const twin = { ...LEAP, file: "tests/test_b.py" };
  expect(judge([LEAP, twin], ["test_leap"]).reason).toContain("names several failed tests");
  const line = suggestKnownFailures({ runs: [{ runner: "pytest", tests: [LEAP, twin] }] }).at(-1);
  expect(judge([LEAP, twin], parse(line).known_failures).stillRed).toHaveLength(2);
});

test("a parent needs no entry unless it failed by itself", () => {
  const child = failed("child", { groups: ["parent"] });
  expect(judge([child, failed("parent", { inherited: true })], ["child"])).toEqual({ stillRed: ["child"] });
  expect(judge([child, failed("parent")], ["child"]).reason).toContain("parent");
});

test("the suggested line reads back whatever the names hold", () => {
  const tests = ['a, b: "c" #d', "[x]\nnext", "404"].map((name) => failed(name));
  const line = suggestKnownFailures({ runs: [{ runner: "jest", tests }] }).at(-1);
  expect(judge(tests, parse(line).known_failures).stillRed).toHaveLength(3);
});
