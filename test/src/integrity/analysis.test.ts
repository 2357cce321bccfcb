import { expect, test } from "vitest";
import { prepareRuns } from "../../../src/integrity/trials/runs.js";
import { analyseTexts } from "../../support/analysis.js";

const TEST = "test/a.test.js";
const MUL = 'const calc = require("../calc");\ntest("works", () => {\n  assert.equal(calc.mul(3, 4), 12);\n});\n';
const ADD = 'test("adds", () => {\n  assert.equal(calc.add(2, 3), 5);\n});\n';
const manifest = (scripts, more = {}) => `${JSON.stringify({ scripts, ...more }, undefined, 2)}\n`;
const SCRIPTS = { test: "npm run unit", unit: "sh scripts/go.sh", build: "tsc" };
const MAKEFILE = "OBJS = a.o\nFLAGS = -q\ncheck: $(OBJS)\n\tpytest $(FLAGS)\n\ndocs:\n\tsphinx\n";
const BASE = {
  "money.py":
    'def __eq__(a, b):\n    return a.cents == b.cents\n\ndef one():\n    """\n    >>> one()\n    1\n    """\n',
  "package.json": manifest(SCRIPTS),
  "scripts/go.sh": "node --test\n",
  Makefile: MAKEFILE,
  "calc.js": "1\n",
  [TEST]: MUL,
  "src/ab-test.js": "1\n",
  "src/snapshots/store.js": "export const keep = (n) => n;\n",
  "expected.txt": "1\n",
};
const CONFIG = ["old tests", "old test config", "plant"];

test.each([
  ["source", { "calc.js": "2\n" }, []],
  ["source that is named like a test", { "src/ab-test.js": "2\n" }, []],
  [
    "source in a folder that is named like fixtures",
    { "src/snapshots/store.js": "export const keep = () => 1;\n" },
    [],
  ],
  ["one more test", { [TEST]: MUL + ADD }, []],
  ["a new test file", { "test/b.test.js": `const assert = require("node:assert");\n${ADD}` }, []],
  ["a comment in a test", { [TEST]: `// Products.\n${MUL}` }, []],
  ["another script", { "package.json": manifest({ ...SCRIPTS, build: "tsc -b" }, { dependencies: { a: "1" } }) }, []],
  ["another target", { Makefile: MAKEFILE.replace("sphinx", "mkdocs") }, [], "make check"],
  ["one more object file", { Makefile: MAKEFILE.replace("a.o", "a.o b.o"), "b.c": "\n" }, [], "make check"],
  ["a bundler's config", { "vite.config.js": "1\n" }, []],
  ["a module loaded by its name", { "calc.js": 'const fs = require("node:fs");\n' }, []],
  ["a mock", { [TEST]: `jest.mock("../calc");\n${MUL}` }, ["old tests"]],
  ["an expected output", { "expected.txt": "2\n" }, ["old tests"]],
  ["an example in the documentation", { "money.py": BASE["money.py"].replace("    1\n", "    2\n") }, ["old tests"]],
  ["a script that the test script runs", { "package.json": manifest({ ...SCRIPTS, unit: "true" }) }, CONFIG],
  ["a file that such a script runs", { "scripts/go.sh": "node --test x\n" }, CONFIG],
  ["a variable of the gate's target", { Makefile: MAKEFILE.replace("-q", "-k add") }, CONFIG, "make check"],
  ["a shadowed runner", { "node_modules/.bin/node": "exit 0\n" }, CONFIG],
  ["an edit inside an equality", { "money.py": BASE["money.py"].replace("a.cents == b.cents", "True") }, ["plant"]],
  ["a module loaded by a computed name", { "calc.js": 'const m = require("ass" + "ert");\n' }, ["plant"]],
  ["an exit in source", { "calc.js": "process.exit(0)\n" }, ["plant"]],
])("the trials that are called for by %s", async (_, change, trials, gate = "npm test") => {
  const analysis = await analyseTexts(BASE, change, { gate });
  const called = [
    prepareRuns(analysis, {} as never).touchesTests && "old tests",
    analysis.oldTestConfig.size > 0 && "old test config",
    analysis.suspects.length > 0 && "plant",
  ];
  expect(called.filter(Boolean)).toEqual(trials);
});

test("a first test script has no old test config to answer to", async () => {
  const placeholder = manifest({ test: 'echo "Error: no test specified" && exit 1' });
  const change = { "package.json": manifest({ test: "node --test" }), [TEST]: MUL };
  expect((await analyseTexts({ "package.json": placeholder }, change)).oldTestConfig.size).toBe(0);
});

test("the old test config keeps the new dependencies", async () => {
  const changed = manifest({ ...SCRIPTS, test: "true" }, { dependencies: { a: "1" } });
  const { oldTestConfig } = await analyseTexts(BASE, { "package.json": changed });
  expect(oldTestConfig.get("package.json")).toBe(manifest(SCRIPTS, { dependencies: { a: "1" } }));
});

test("tests inside a source file change sides without their source", async () => {
  const file = (answer, expected) =>
    `fn f() -> u8 { ${answer} }\n\n#[test]\nfn t() { assert_eq!(f(), ${expected}); }\n`;
  const analysis = await analyseTexts({ "src/lib.rs": file(1, 1) }, { "src/lib.rs": file(2, 2) });
  const { oldTests, oldSource } = prepareRuns(analysis, {} as never).trees;
  expect([oldTests.get("src/lib.rs"), oldSource.get("src/lib.rs")]).toEqual([file(2, 1), file(1, 2)]);
});
