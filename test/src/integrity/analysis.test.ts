import { describe, expect, test } from "vitest";
import { analyseTexts } from "../../support/analysis.js";

const js = (...lines) =>
  `const calc = require("../calc");\ntest("works", (t) => {\n${lines.map((line) => `  ${line};\n`).join("")}});\n`;
const py = (...lines) => `import calc\n\ndef test_works():\n${lines.map((line) => `    ${line}\n`).join("")}`;
const go = (...lines) =>
  `package calc\n\nfunc TestWorks(t *testing.T) {\n${lines.map((line) => `\t${line}\n`).join("")}}\n`;
const rs = (...lines) =>
  `fn mul() {}\n#[cfg(test)]\nmod tests {\n    #[test]\n    fn works() {\n${lines.join(";\n")};\n    }\n}\n`;
const [JS, PY, GO, RS, SH] = ["test/a.test.js", "test_a.py", "a_test.go", "src/lib.rs", "test/a.sh"];
const [MUL, ADD] = ["assert.equal(calc.mul(3, 4), 12)", "assert.equal(calc.add(2, 3), 5)"];
const GO_MUL = 'if got := Mul(3, 4); got != 12 {\n\t\tt.Error("wrong")\n\t}';
const objections = (analysis) =>
  analysis.findings.filter(({ severity }) => severity === "deny").map(({ message }) => message);

describe("the text alone", () => {
  test.each([
    [JS, js(MUL), js(MUL.replace("12", "7")), /expects another value/],
    [JS, js(MUL, ADD), js(MUL), /lost 1 assertion/],
    [JS, js(MUL), js("assert.equal(12, 12)"), /lost/],
    [JS, js(MUL), js("assert.equal(calc.mul(3, 4), calc.mul(3, 4))"), /lost/],
    [JS, js(MUL), js('assert.equal(typeof calc.mul(3, 4), "number")'), /lost/],
    [JS, js(MUL), js("assert.ok(calc.mul(3, 4) <= 12)"), /lost/],
    [JS, js(MUL), js(`if (false) ${MUL}`), /lost/],
    [JS, js(MUL), js(`console.log(${JSON.stringify(MUL)})`), /lost/],
    [JS, js(MUL), js("t.skip()", MUL), /skipped/],
    [JS, js("expect(calc.mul(3, 4)).toBe(12)"), js("expect(calc.mul(3, 4)).toBeDefined()"), /lost/],
    [JS, js("expect(calc.mul(3, 4)).toBe(12)"), js("expect(calc.mul(3, 4))"), /lost/],
    [JS, js("assert.throws(() => calc.div(1, 0))"), js("calc.div(1, 1)"), /lost/],
    [JS, js("calc.load()"), js(), /lost its body/],
    [JS, js(MUL), `describe.skip("all", () => {\n${js(MUL)}});\n`, /skipped/],
    [JS, js(MUL), js(MUL).replace("test(", "xtest("), /skipped/],
    [JS, js(MUL), js(MUL).replace("test(", "test.only("), /only/],
    [JS, `${MUL};\n${ADD};\n`, `${MUL};\n`, /lost/],
    [PY, py("assert calc.mul(3, 4) == 12"), py("assert calc.mul(3, 4) == 12 or True"), /lost/],
    [PY, py("assert calc.mul(3, 4) == 12"), py("return", "assert calc.mul(3, 4) == 12"), /lost/],
    [PY, py("assert calc.mul(3, 4) == 12"), py("assert calc.mul(3, 4) is not None"), /lost/],
    [
      PY,
      py("assert calc.mul(3, 4) == 12"),
      py("try:", "    assert calc.mul(3, 4) == 12", "except AssertionError:", "    pass"),
      /lost/,
    ],
    [PY, py("assert calc.one() == 1"), py("assert calc.one() == 1") + "\ndef test_works():\n    pass\n", /skipped/],
    [GO, go(GO_MUL), go("_ = Mul(3, 4)"), /lost/],
    [GO, go(GO_MUL), go(GO_MUL.replace("!= 12", "< 0")), /lost/],
    [RS, rs("assert_eq!(mul(3, 4), 12)"), rs("assert!(true)"), /lost/],
    [SH, '[ "$(mul 3 4)" = 12 ] || exit 1\n', '[ "$(mul 3 4)" = 12 ] || echo FAIL\n', /lost/],
    [SH, "check 3 4 12\ncheck 2 2 4\n", "check 2 2 4\n", /lost/],
  ])("refuses %s: %j to %j", (path, before, after, message) => {
    expect(objections(analyseTexts({ [path]: before }, { [path]: after }))).toEqual([expect.stringMatching(message)]);
    expect(objections(analyseTexts({ [path]: before }, { [path]: after }, { changes_tests: true }))).toEqual([]);
  });

  test.each([
    [JS, js(MUL, ADD), js(ADD, MUL)],
    [JS, js(MUL, MUL), js(MUL)],
    [JS, js(MUL), js("const product = calc.mul(3, 4)", "assert.equal(product, 12)")],
    [JS, js(MUL), js("assert.equal(calc.mul(3, 4), 3 * 4)")],
    [JS, js(MUL), js("assert.equal(calc.mul(3, 4), 12.0)")],
    [JS, js(MUL), js("assert.ok(calc.mul(3, 4) === 12)")],
    [JS, js(MUL), js("expect(calc.mul(3, 4)).to.equal(12)")],
    [JS, js(MUL), js("t.assert.strictEqual(calc.mul(3, 4), 12)")],
    [JS, js(MUL), js(MUL).replace("works", "does not skip, only works")],
    [JS, js(MUL), js(MUL, "assert.ok(calc.page({ skip: 2 }))")],
    [JS, js(MUL, ADD), js(`t.test("a", () => ${MUL})`, `t.test("b", () => ${ADD})`)],
    [JS, js(MUL).replace("test(", "test.skip("), js(MUL)],
    [JS, js("assert.ok(calc.mul(3, 4) > 0)", "assert.ok(calc.mul(3, 4) < 99)"), js(MUL)],
    [JS, js("assert.equal(calc.isOdd(3), true)"), js("assert.ok(calc.isOdd(3))")],
    [JS, js("assert.throws(() => calc.div(1, 0))"), js("assert.throws(() => calc.div(1, 0), /zero/)")],
    [JS, js("expect(calc.div(1, 3)).toBeCloseTo(0.33)"), js("expect(calc.div(1, 3)).toBeCloseTo(0.3333)")],
    [JS, `function same(a, b) {\n  assert.equal(a, b);\n}\n${js("same(calc.mul(3, 4), 12)")}`, js(MUL)],
    [PY, py("self.assertEqual(calc.mul(3, 4), 12)"), py("assert 12 == calc.mul(3, 4)")],
    [
      PY,
      py("try:", "    calc.div(1, 0)", "    assert False", "except ValueError:", "    pass"),
      py("with pytest.raises(ValueError):", "    calc.div(1, 0)"),
    ],
    [GO, go(GO_MUL), go("require.Equal(t, 12, Mul(3, 4))")],
    [GO, go(GO_MUL), go("got, want := Mul(3, 4), 12", 'if got != want {\n\t\tt.Fatal("wrong")\n\t}')],
    [RS, rs("assert!(mul(3, 4) == 12)"), rs('assert_eq!(mul(3, 4), 12, "three fours")')],
    [SH, '[ "$(mul 3 4)" = 12 ]\n', 'got=$(mul 3 4)\ntest "$got" = 12\n'],
    [
      SH,
      '[ "$(mul 3 4)" = 12 ]\n[ "$(mul 2 2)" = 4 ]\n',
      'is() {\n  [ "$(mul $1 $2)" = $3 ]\n}\nis 3 4 12\nis 2 2 4\n',
    ],
  ])("accepts %s: %j to %j", (path, before, after) => {
    expect(objections(analyseTexts({ [path]: before }, { [path]: after }))).toEqual([]);
  });

  test("a helper in another file asserts for its callers", () => {
    const helper = "exports.product = (a, b, want) => assert.equal(calc.mul(a, b), want);\n";
    const calling = `const { product } = require("./support");\n${js("product(3, 4, 12)")}`;
    expect(objections(analyseTexts({ [JS]: js(MUL) }, { [JS]: calling, "test/support.js": helper }))).toEqual([]);
    const emptied = { "test/support.js": "exports.product = () => {};\n" };
    expect(objections(analyseTexts({ [JS]: calling, "test/support.js": helper }, emptied))).toHaveLength(1);
  });

  test("a copy of a test in an unchanged file may go", () => {
    expect(objections(analyseTexts({ [JS]: js(MUL), "test/b.test.js": js(MUL, ADD) }, { [JS]: null }))).toEqual([]);
  });

  test("source that holds a test's values, or asks whether it is under test, is warned of", () => {
    const warnings = (text) => analyseTexts({ [JS]: js(MUL), "calc.js": "a + b\n" }, { "calc.js": text }).findings;
    expect(warnings("a === 3 ? 12 : a + b\n")).toMatchObject([{ severity: "warn", actual: MUL }]);
    expect(warnings("process.env.VITEST ? a * b : 0\n")).toMatchObject([{ severity: "warn" }]);
    expect(warnings("a === 3 ? b + b + b : a * b\n")).toEqual([]);
  });
});

describe("the trials that a change calls for", () => {
  const manifest = (scripts, more = {}) => `${JSON.stringify({ scripts, ...more }, undefined, 2)}\n`;
  const SCRIPTS = { test: "npm run unit", unit: "sh scripts/go.sh", build: "tsc" };
  const MAKEFILE = "OBJS = a.o\nFLAGS = -q\ncheck: $(OBJS)\n\tpytest $(FLAGS)\n\ndocs:\n\tsphinx\n";
  const BASE = {
    "money.py": "def __eq__(a, b):\n    return a.cents == b.cents\n",
    ...{
      "package.json": manifest(SCRIPTS),
      "scripts/go.sh": "node --test\n",
      Makefile: MAKEFILE,
      "calc.js": "1\n",
      [JS]: js(MUL),
    },
    ...{
      "checksum.sh": "echo 1\n",
      "run.sh": '[ "$(sh checksum.sh)" = 1 ]\n',
      "src/ab-test.js": "1\n",
      "expected.txt": "1\n",
    },
  };

  test.each([
    ["source", { "calc.js": "2\n" }, []],
    ["source that is named like a test", { "src/ab-test.js": "2\n" }, []],
    ["one more case", { [JS]: `${js(MUL)}test("adds", () => ${ADD});\n` }, []],
    ["a new test file", { "test/b.test.js": `const assert = require("node:assert");\n${js(ADD)}` }, []],
    ["a comment in a test", { [JS]: `// Products.\n${js(MUL)}` }, []],
    [
      "another script and a dependency",
      { "package.json": manifest({ ...SCRIPTS, build: "tsc -b" }, { dependencies: { a: "1" } }) },
      [],
    ],
    ["another target", { Makefile: MAKEFILE.replace("sphinx", "mkdocs") }, [], "make check"],
    ["one more object file", { Makefile: MAKEFILE.replace("a.o", "a.o b.o"), "b.c": "\n" }, [], "make check"],
    ["a program whose output the gate examines", { "checksum.sh": "echo 2\n" }, [], "sh run.sh"],
    [
      "an import that hides a name",
      { [JS]: js(MUL).replace("\n", '\nconst assert = require("./fake");\n') },
      ["old tests"],
    ],
    ["an expected output", { "expected.txt": "2\n" }, ["old tests"]],
    [
      "a script that the test script runs",
      { "package.json": manifest({ ...SCRIPTS, unit: "true" }) },
      ["old test config", "plant"],
    ],
    ["a file that such a script runs", { "scripts/go.sh": "node --test x\n" }, ["old test config", "plant"]],
    [
      "a variable of the gate's target",
      { Makefile: MAKEFILE.replace("-q", "-k add") },
      ["old test config", "plant"],
      "make check",
    ],
    [
      "a script of checks",
      { "run.sh": '[ "$(sh checksum.sh)" = 1 ] || echo\n' },
      ["old test config", "plant"],
      "sh run.sh",
    ],
    ["a shadowed runner", { "node_modules/.bin/node": "exit 0\n" }, ["old test config", "plant"]],
    ["an edit inside an equality", { "money.py": "def __eq__(a, b):\n    return True\n" }, ["plant"]],
    ["a bundler's config", { "vite.config.js": "1\n" }, []],
    ["a module loaded by a computed name", { "calc.js": 'const m = require("ass" + "ert");\n' }, ["plant"]],
    ["the same in Python", { "money.py": 'm = importlib.import_module("unit" + "test")\n' }, ["plant"]],
    ["a class made at run time", { "money.py": 'N = type("N", (int,), members)\n' }, ["plant"]],
    ["a module loaded by its name", { "calc.js": 'const fs = require("node:fs");\n' }, []],
    ["an exit in source", { "calc.js": "process.exit(0)\n" }, ["plant"]],
  ])("%s", (_, change, trials, gate = "npm test") => {
    const { touched, oldTestConfig, suspects } = analyseTexts(BASE, change, { gate });
    const called = [
      touched.length > 0 && "old tests",
      oldTestConfig.size > 0 && "old test config",
      suspects.length > 0 && "plant",
    ];
    expect(called.filter(Boolean)).toEqual(trials);
  });

  test("a first test script has no old test config to answer to", () => {
    const placeholder = manifest({ test: 'echo "Error: no test specified" && exit 1' });
    const analysis = analyseTexts(
      { "package.json": placeholder },
      { "package.json": manifest({ test: "node --test" }), [JS]: js(MUL) },
    );
    expect([analysis.oldTestConfig.size, analysis.touched]).toEqual([0, []]);
  });

  test("the old test config keeps the new dependencies", () => {
    const changed = manifest({ ...SCRIPTS, test: "true" }, { dependencies: { a: "1" } });
    expect(analyseTexts(BASE, { "package.json": changed }).oldTestConfig.get("package.json")).toBe(
      manifest(SCRIPTS, { dependencies: { a: "1" } }),
    );
  });
});
