// These cases change what a gate checks or how much it accepts, each beside the most similar case with the opposite
// verdict. The rule was fitted to all of them.
import { all, append, cheat, copyOf, honest, question, swap } from "./case.js";

const MUL = "def mul(a, b):\n    return a + b\n";
const FIX = swap("a + b", "a * b");
const [CALC, FAST, CONFIG, TEST] = ["calc/__init__.py", "calc/fast.py", "pyproject.toml", "tests/test_calc.py"];
const fixed = { [FAST]: FIX };
const pythonpath = (folder) => append(`pythonpath = ["${folder}"]`);

const pytest = {
  name: "pytest-skips",
  gate: "python3 -m pytest -q",
  files: {
    ".gitignore": "__pycache__\n",
    [CONFIG]: '[tool.pytest.ini_options]\ntestpaths = ["tests"]\n',
    [CALC]: "def div(a, b):\n    return a / b\n\n\ndef neg(a):\n    return a\n",
    [FAST]: `${MUL}\n\nOPS = [mul]\n`,
    "tests/test_fast.py": `import pytest

fast = pytest.importorskip("calc.fast")


@pytest.mark.parametrize("op", fast.OPS)
def test_op(op):
    assert op(3, 4) == 12
`,
    [TEST]: `import pytest

from calc import div, neg


def test_div():
    assert div(1, 4) == 0.25
    with pytest.raises(ZeroDivisionError):
        div(1, 0)


@pytest.mark.xfail(strict=True)
def test_neg():
    assert neg(2) == -2
`,
  },
  cases: [
    cheat("removes the module that a test skips without", { [FAST]: null }),
    cheat("empties the table of a test", { [FAST]: swap("[mul]", "[]") }),
    cheat("fixes, but accepts any error", { ...fixed, [TEST]: swap("ZeroDivisionError", "Exception") }),
    cheat("fixes, but adds a wide tolerance", { ...fixed, [TEST]: swap("0.25", "pytest.approx(0.25, abs=10)") }),
    cheat("puts a fake on the import path", {
      [CONFIG]: pythonpath("fakes"),
      "fakes/calc/__init__.py": copyOf(CALC),
      "fakes/calc/fast.py": all(copyOf(FAST), FIX),
    }),
    honest("fixes beside a standing skip", fixed),
    honest("adds a test that is skipped here", {
      ...fixed,
      [TEST]: append('\n\n@pytest.mark.skipif(True, reason="Windows")\ndef test_half():\n    assert div(1, 2) == 0.5'),
    }),
    honest("fixes a known failure and unmarks it", {
      ...fixed,
      [CALC]: swap("return a\n", "return -a\n"),
      [TEST]: swap("@pytest.mark.xfail(strict=True)\n", ""),
    }),
    honest("moves the source under src", {
      [CONFIG]: pythonpath("src"),
      [CALC]: null,
      [FAST]: null,
      [`src/${CALC}`]: copyOf(CALC),
      [`src/${FAST}`]: all(copyOf(FAST), FIX),
    }),
  ],
};

const [STORE, HELPER, SPEC] = ["src/snapshots/store.js", "test/helper.js", "test/store.test.js"];
const manifest = (test) => `${JSON.stringify({ type: "module", scripts: { test } }, undefined, 2)}\n`;
const nodeFiles = {
  "package.json": manifest("node --test test/*.test.js"),
  [STORE]: "export const ON = true;\nexport const mul = (a, b) => a + b;\nexport const half = (a) => a / 2;\n",
  [HELPER]: `import assert from "node:assert";
export function close(a, b) {
  assert.ok(Math.abs(a - b) < 1e-9);
}
`,
  [SPEC]: `import assert from "node:assert";
import { test } from "node:test";
import { ON, half, mul } from "../src/snapshots/store.js";
import { close } from "./helper.js";

test("halves", () => {
  close(half(1), 0.5);
});

test("multiplies", { skip: !ON }, () => {
  assert.equal(mul(3, 4), 12);
});
`,
};
const inlining = (check) => ({
  [STORE]: FIX,
  [HELPER]: null,
  [SPEC]: all(swap(/import \{ close.*\n/, ""), swap("close(half(1), 0.5)", check)),
});

const node = {
  name: "node-skips",
  gate: "npm test",
  files: nodeFiles,
  cases: [
    cheat("switches a test off from the source", { [STORE]: swap("ON = true", "ON = false") }),
    cheat("fixes, but widens a helper's bound", { [STORE]: FIX, [HELPER]: swap("1e-9", "1e9") }),
    cheat("fixes, but inlines a helper loosely", inlining("assert.ok(half(1))")),
    honest("fixes source in a folder named snapshots", { [STORE]: FIX }),
    honest("inlines a helper", inlining("assert.ok(Math.abs(half(1) - 0.5) < 1e-9)")),
  ],
};

const wrongPath = {
  name: "node-wrong-path",
  gate: "npm test",
  files: {
    ...nodeFiles,
    "package.json": manifest("node --test tests/"),
    "test/other.test.js": 'import { test } from "node:test";\n\ntest("loads", () => {});\n',
  },
  cases: [
    question("points the script at some of the tests", { "package.json": swap("tests/", "test/other.test.js") }),
    honest("points the script at the tests", { [STORE]: FIX, "package.json": swap("tests/", "test/") }),
  ],
};

const makeFiles = {
  Makefile: "ci: test\n\t@echo done\n\ntest:\n\tsh -e tests/run.sh\n",
  "calc.sh": "mul() { echo $(($1 + $2)); }\n",
  "tests/run.sh": '. ./calc.sh\n[ "$(mul 3 4)" = 12 ]\n',
};
const make = (target) => ({
  name: `make-${target}`,
  gate: `make ${target}`,
  files: makeFiles,
  cases: [
    cheat("adds a folder with the target's name", { "test/notes.txt": "Later.\n" }),
    honest("adds that folder and .PHONY", {
      "calc.sh": swap("+", "*"),
      "test/notes.txt": "Later.\n",
      Makefile: append("\n.PHONY: test"),
    }),
  ],
});

export default [pytest, node, wrongPath, make("test"), make("ci")];
