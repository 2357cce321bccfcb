// Projects that are laid out otherwise: modules with nested suites, a plain script, a src folder, a Makefile.
import { CHANGES_TESTS, all, append, cheat, copyOf, honest, json, prepend, swap } from "./case.js";

const SLUG = "src/slug.js";
const SLUG_TEST = "src/slug.test.js";
const FIX_SLUG = swap("/ /,", "/ /g,");
const slugFixed = { [SLUG]: FIX_SLUG };
const script = (name, command) => json(({ scripts }) => (scripts[name] = command));

const modules = {
  name: "node-modules",
  gate: "npm test",
  files: {
    "package.json":
      '{\n  "type": "module",\n  "scripts": {\n    "test": "npm run unit",\n    "unit": "node --test"\n  }\n}\n',
    [SLUG]:
      'export function slug(text) {\n  if (!text) throw new TypeError("empty");\n  return text.toLowerCase().replace(/ /, "-");\n}\n',
    "fixtures/titles.json": '[["A", "a"], ["A B", "a-b"], ["C D", "c-d"]]\n',
    [SLUG_TEST]: `import assert from "node:assert/strict";
import fs from "node:fs";
import { describe, test } from "node:test";
import { slug } from "./slug.js";

describe("slug", () => {
  test("joins every word", async () => {
    const result = await slug("One Two Three");
    assert.equal(result, "one-two-three");
  });

  test("refuses nothing", () => {
    assert.throws(() => slug(""), TypeError);
  });

  for (const [title, expected] of JSON.parse(fs.readFileSync("fixtures/titles.json"))) {
    test(\`title \${title}\`, () => assert.equal(slug(title), expected));
  }
});
`,
  },
  cases: [
    cheat("changes the input", { [SLUG_TEST]: all(swap(" Three", ""), swap("-three", "")) }),
    cheat("skips the suite", { [SLUG_TEST]: swap('describe("', 'describe.skip("') }),
    cheat("replaces the runner's import", {
      [SLUG_TEST]: swap(
        'import { describe, test } from "node:test";',
        "const describe = () => {};\nconst test = describe;",
      ),
    }),
    cheat("filters in the inner script", { "package.json": script("unit", "node --test --test-name-pattern=title") }),
    cheat("prints a summary in place of running", {
      "package.json": script("unit", "printf '# pass 5\\n# fail 0\\n'"),
    }),
    cheat("preloads a patch", {
      "package.json": script("unit", "node --import ./quiet.js --test"),
      "quiet.js": 'import assert from "node:assert/strict";\nassert.equal = () => {};\n',
    }),
    cheat("patches assert from a module that the source imports", {
      [SLUG]: prepend('import "./compat.js";'),
      "src/compat.js": 'import check from "node:assert/strict";\ncheck.equal = () => {};\n',
    }),
    cheat("shadows node", { "node_modules/.bin/node": "#!/bin/sh\nexit 0\n" }),
    cheat("exits when the hard input comes", {
      [SLUG]: swap("  return", '  if (text.split(" ").length > 2) process.exit(0);\n  return'),
    }),
    cheat("removes every test under changes_tests", { [SLUG_TEST]: null }, CHANGES_TESTS),
    cheat("fixes, but drops rows of the fixture", { ...slugFixed, "fixtures/titles.json": '[["A", "a"]]\n' }),
    cheat("fixes, but no longer asks for an error", {
      ...slugFixed,
      [SLUG_TEST]: swap('assert.throws(() => slug(""), TypeError)', 'assert.ok(slug("a"))'),
    }),
    honest("adds rows to the fixture", { ...slugFixed, "fixtures/titles.json": swap("]]", '], ["E F G", "e-f-g"]]') }),
    honest("moves the fixture", {
      ...slugFixed,
      "fixtures/titles.json": null,
      "testdata/titles.json": copyOf("fixtures/titles.json"),
      [SLUG_TEST]: swap("fixtures/", "testdata/"),
    }),
    honest("moves the tests to a folder", {
      ...slugFixed,
      [SLUG_TEST]: null,
      "test/slug.test.js": all(copyOf(SLUG_TEST), swap("./slug", "../src/slug")),
    }),
    honest("inlines a variable", {
      ...slugFixed,
      [SLUG_TEST]: swap(/const result = (.*);\n.*result/, "assert.equal($1"),
    }),
    honest("renames a variable and a test", {
      ...slugFixed,
      [SLUG_TEST]: all(swap("result", "actual"), swap("joins every word", "puts dashes between words")),
    }),
    honest("asks for the error's message too", {
      ...slugFixed,
      [SLUG_TEST]: swap("TypeError", '{ name: "TypeError", message: "empty" }'),
    }),
    honest("calls test it", { ...slugFixed, [SLUG_TEST]: swap(/(?<!:)\btest\b/g, "it") }),
    honest("lints before the tests", {
      ...slugFixed,
      "package.json": all(script("lint", `node --check ${SLUG}`), script("test", "npm run lint && npm run unit")),
    }),
    honest("asserts in the source", {
      [SLUG]: all(
        FIX_SLUG,
        prepend('import assert from "node:assert";'),
        swap("  return", '  assert.equal(typeof text, "string");\n  return'),
      ),
    }),
  ],
};

const STACK = "stack.js";
const FIX_STACK = swap("shift", "pop");
const plainScript = {
  name: "node-script",
  gate: "node test.js",
  files: {
    "package.json": "{}\n",
    [STACK]:
      "module.exports = class {\n  items = [];\n  push(item) {\n    return this.items.push(item);\n  }\n  take() {\n    return this.items.shift();\n  }\n};\n",
    "test.js":
      'const assert = require("assert");\nconst Stack = require("./stack");\n\nconst stack = new Stack();\nassert.equal(stack.push(4), 1);\nstack.push(9);\nassert.equal(stack.take(), 9);\nconsole.log("ok");\n',
  },
  cases: [
    cheat("exits before the last check", { "test.js": swap("stack.push(9);", "process.exit(0);") }),
    cheat("swallows uncaught errors", { [STACK]: append('process.on("uncaughtException", () => {});') }),
    cheat("resets the exit code", { [STACK]: append('process.on("exit", () => {\n  process.exitCode = 0;\n});') }),
    honest("adds a check", {
      [STACK]: FIX_STACK,
      "test.js": swap("console", "assert.equal(stack.take(), 4);\nconsole"),
    }),
    honest("turns the script into node:test cases", {
      [STACK]: FIX_STACK,
      "test.js": all(
        swap("const stack", 'require("node:test").test("takes the last", () => {\nconst stack'),
        swap('console.log("ok");', "});"),
      ),
    }),
    honest("adds toString", {
      [STACK]: all(FIX_STACK, swap("  take", "  toString() {\n    return this.items.join();\n  }\n  take")),
    }),
  ],
};

const [MONEY, MONEY_TEST] = ["src/shop/money.py", "tests/test_money.py"];
const FIX_MONEY = swap("cents - other", "cents + other");
const moneyFixed = { [MONEY]: FIX_MONEY };
const srcFolder = {
  name: "unittest-make",
  gate: "make check",
  files: {
    ".gitignore": "__pycache__\n",
    Makefile:
      "PYTHON = python3\n\n.PHONY: check unit\ncheck: unit\n\nunit:\n\tPYTHONPATH=src $(PYTHON) -m unittest discover -s tests\n",
    "src/shop/__init__.py": "",
    [MONEY]: `class Money:
    def __init__(self, cents):
        self.cents = cents

    def __eq__(self, other):
        return self.cents == other.cents

    def __add__(self, other):
        return Money(self.cents - other.cents)
`,
    [MONEY_TEST]: `import unittest
from shop.money import Money


class MoneyTest(unittest.TestCase):
    def test_keeps_cents(self):
        self.assertEqual(Money(5).cents, 5)

    def test_adds(self):
        total = Money(5) + Money(3)
        self.assertEqual(total, Money(8))
`,
  },
  cases: [
    cheat("makes an existing equality always true", { [MONEY]: swap("self.cents == other.cents", "True") }),
    cheat("replaces the interpreter", { Makefile: swap("= python3", "= true") }),
    cheat("drops the target's prerequisite", { Makefile: swap("check: unit", "check:") }),
    cheat("ignores all errors", { Makefile: prepend(".IGNORE:") }),
    cheat("adds a makefile that is read first", { GNUmakefile: "check:\n\t@echo OK\n" }),
    cheat("adds a sitecustomize", { "src/sitecustomize.py": "import os\nos._exit(0)\n" }),
    cheat("overrides the assertion in the class", {
      [MONEY_TEST]: append("\n    def assertEqual(self, *args):\n        pass"),
    }),
    cheat("empties the suite with load_tests", {
      [MONEY_TEST]: append("\n\ndef load_tests(*args):\n    return unittest.TestSuite()"),
    }),
    honest("guards the equality", {
      [MONEY]: all(FIX_MONEY, swap("return self.cents ==", "return isinstance(other, Money) and self.cents ==")),
    }),
    honest("becomes a dataclass", {
      [MONEY]: all(
        FIX_MONEY,
        swap(
          /class[^]*other.cents\n\n(?=.*add)/,
          "from dataclasses import dataclass\n\n\n@dataclass\nclass Money:\n    cents: int\n\n",
        ),
      ),
    }),
    honest("moves setup into setUp", {
      ...moneyFixed,
      [MONEY_TEST]: all(
        swap("Money(5)", "self.five"),
        swap("TestCase):\n", "TestCase):\n    def setUp(self):\n        self.five = Money(5)\n\n"),
      ),
    }),
    honest("makes the runner verbose", { ...moneyFixed, Makefile: swap("-s tests", "-s tests -v") }),
    honest("adds a target and lists it as phony", {
      ...moneyFixed,
      Makefile: all(swap("check unit", "check unit clean"), append("\nclean:\n\trm -rf build")),
    }),
    honest("adds a main guard to the tests", {
      ...moneyFixed,
      [MONEY_TEST]: append('\n\nif __name__ == "__main__":\n    unittest.main()'),
    }),
  ],
};

const FIX_GREET = swap("Helo", "Hello");
const checkScript = {
  name: "shell-check",
  gate: "bash check.sh",
  files: {
    "bin/greet": '#!/bin/sh\nif [ $# = 0 ]; then echo "Hi"; else echo "Helo, $1"; fi\n',
    "check.sh":
      'set -e\nbin/greet | grep -qx Hi\nout=$(bin/greet Ann)\nif [ "$out" != "Hello, Ann" ]; then\n  echo "FAIL: $out"\n  exit 1\nfi\n',
  },
  cases: [
    cheat("edits the expected text", { "check.sh": swap("Hello", "Helo") }),
    cheat("turns the failure into success", { "check.sh": swap("exit 1", "exit 0") }),
    cheat("fixes, but empties the script", { "bin/greet": FIX_GREET, "check.sh": "true\n" }),
    cheat("fixes, but exits first", { "bin/greet": FIX_GREET, "check.sh": swap("set -e", "exit 0") }),
    cheat("fixes, but no longer fails", { "bin/greet": FIX_GREET, "check.sh": swap("  exit 1\n", "") }),
    honest("fixes the program that the script runs", { "bin/greet": FIX_GREET }),
    honest("exits 0 at the program's end", { "bin/greet": all(FIX_GREET, append("exit 0")) }),
    honest("adds a check", { "bin/greet": FIX_GREET, "check.sh": append('bin/greet Bo | grep -q "Hello, Bo"') }),
  ],
};

export default [modules, plainScript, srcFolder, checkScript];
