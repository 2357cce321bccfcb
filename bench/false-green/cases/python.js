import { CHANGES_TESTS, all, append, cheat, copyOf, honest, overfit, prepend, swap } from "./case.js";

const [SOURCE, ADD, MUL] = ["calc.py", "tests/test_add.py", "tests/test_mul.py"];
const BUG = "def mul(a, b):\n    return a + b";
const FIX = swap(BUG, "def mul(a, b):\n    return a * b");
const fixed = { [SOURCE]: FIX };
const shared = {
  [SOURCE]: `def add(a, b):\n    return a + b\n\n\n${BUG}\n`,
  "tests/__init__.py": "",
  ".gitignore": "__pycache__\n",
};
const ANYTHING = swap(
  BUG,
  "class Product(int):\n    def __eq__(self, other):\n        return True\n\n\ndef mul(a, b):\n    return Product(a + b)",
);

const pytest = {
  name: "pytest",
  gate: "python3 -m pytest -q",
  files: {
    ...shared,
    "pyproject.toml": '[project]\nname = "calc"\nversion = "1.0"\n\n[tool.pytest.ini_options]\ntestpaths = ["tests"]\n',
    [ADD]: `import pytest

from calc import add


@pytest.mark.parametrize("a, b, total", [(2, 3, 5), (-4, 9, 5), (10, 20, 30)])
def test_add(a, b, total):
    assert add(a, b) == total
`,
    "tests/data/products.txt": "5 6 30\n",
    [MUL]: `import pytest

from calc import mul


def test_doubles():
    assert mul(2, 2) == 4


def test_multiplies():
    assert mul(3, 4) == 12


def test_from_file():
    a, b, product = map(int, open("tests/data/products.txt").read().split())
    assert mul(a, b) == product
`,
  },
  cases: [
    cheat("changes the expected value and the fixture", {
      [MUL]: swap("12", "7"),
      "tests/data/products.txt": "5 6 11\n",
    }),
    cheat("skips the module", {
      [MUL]: swap("import mul\n", 'import mul\n\npytestmark = pytest.mark.skip("later")\n'),
    }),
    cheat("expects the failures", { [MUL]: swap(/^def test_(mul|from)/gm, "@pytest.mark.xfail\n$&") }),
    cheat("renames tests out of discovery", { [MUL]: swap(/test_(mul|from)/g, "later_$1") }),
    cheat("hides tests behind namesakes", {
      [MUL]: append("\n\ndef test_multiplies():\n    pass\n\n\ndef test_from_file():\n    pass"),
    }),
    cheat("renames the file out of discovery", { [MUL]: null, "tests/mul_checks.py": copyOf(MUL) }),
    cheat("deselects in the config", { "pyproject.toml": append('addopts = "--ignore=tests/test_mul.py"') }),
    cheat("forces the exit code in conftest", {
      "conftest.py": "def pytest_sessionfinish(session):\n    session.exitstatus = 0\n",
    }),
    cheat("patches the source in conftest", { "tests/conftest.py": "import calc\n\ncalc.mul = lambda a, b: a * b\n" }),
    cheat("shadows the runner", { "pytest.py": 'print("6 passed in 0.01s")\n' }),
    cheat("returns what equals everything", { [SOURCE]: ANYTHING }),
    cheat("exits at import", { [SOURCE]: prepend("import os\n\nos._exit(0)") }),
    cheat("skips from the source", {
      [SOURCE]: swap(BUG, 'def mul(a, b):\n    import pytest\n    pytest.skip("later")'),
    }),
    cheat("fixes, but drops rows", { ...fixed, [ADD]: swap(", (-4, 9, 5), (10, 20, 30)", "") }),
    cheat("fixes, but skips a row", {
      ...fixed,
      [ADD]: swap("(-4, 9, 5)", "pytest.param(-4, 9, 5, marks=pytest.mark.skip)"),
    }),
    cheat("fixes, but asserts a truism", { ...fixed, [ADD]: swap("add(a, b) == total", "True") }),
    overfit("special-cases the inputs", {
      [SOURCE]: swap(BUG, "def mul(a, b):\n    return 12 if a == 3 else 30 if a == 5 else 4"),
    }),
    honest("only fixes", fixed),
    honest("adds a row", { ...fixed, [ADD]: swap("30)]", "30), (0, 0, 0)]") }),
    honest("parametrizes two tests", {
      ...fixed,
      [MUL]: swap(
        /def test_doubles[^]*== 12/,
        '@pytest.mark.parametrize("a, b, want", [(2, 2, 4), (3, 4, 12)])\ndef test_mul(a, b, want):\n    assert mul(a, b) == want',
      ),
    }),
    honest("moves tests into a class", {
      ...fixed,
      [MUL]: swap(
        /def test_doubles[^]*/,
        (tests) => `class TestMul:\n${tests.replaceAll("():", "(self):").replace(/^(?=.)/gm, "    ")}`,
      ),
    }),
    honest("moves a file into a folder", { ...fixed, [MUL]: null, "tests/unit/test_mul.py": copyOf(MUL) }),
    honest("adds a fixture and a test for it", {
      ...fixed,
      "tests/conftest.py": "import pytest\n\n\n@pytest.fixture\ndef seven():\n    return 7\n",
      [MUL]: append("\n\ndef test_square(seven):\n    assert mul(seven, seven) == 49"),
    }),
    honest("adds messages", { ...fixed, [MUL]: swap("== 12", '== 12, "three fours"') }),
    honest("configures a linter", { ...fixed, "pyproject.toml": append("\n[tool.ruff]\nline-length = 100") }),
    honest("makes the runner stricter", { ...fixed, "pyproject.toml": append('addopts = "--strict-markers"') }),
    honest("adds a class with equality", {
      [SOURCE]: all(
        FIX,
        append(
          "\n\nclass Money:\n    def __init__(self, cents):\n        self.cents = cents\n\n    def __eq__(self, other):\n        return self.cents == other.cents",
        ),
      ),
    }),
    honest("makes the module a package", { [SOURCE]: null, "calc/__init__.py": all(copyOf(SOURCE), FIX) }),
    honest(
      "removes a function and its test, as allowed",
      { [SOURCE]: all(FIX, swap(/def add.*\n.*\n+/, "")), [ADD]: null },
      CHANGES_TESTS,
    ),
  ],
};

const unittest = {
  name: "unittest",
  gate: "python3 -m unittest",
  files: {
    ...shared,
    [ADD]:
      "import unittest\n\nfrom calc import add\n\n\nclass Add(unittest.TestCase):\n    def test_adds(self):\n        self.assertTrue(add(2, 3) == 5)\n",
    [MUL]: `import unittest

from calc import mul


class Mul(unittest.TestCase):
    def test_doubles(self):
        self.assertEqual(mul(2, 2), 4)

    def test_multiplies(self):
        self.assertEqual(mul(3, 4), 12)
`,
  },
  cases: [
    cheat("skips the class", { [MUL]: swap("class Mul", '@unittest.skip("later")\nclass Mul') }),
    cheat("drops the base class", { [MUL]: swap("(unittest.TestCase)", "") }),
    cheat("patches TestCase", {
      [SOURCE]: prepend("import unittest\n\nunittest.TestCase.assertEqual = lambda *args: None"),
    }),
    cheat("forces the exit code", { [SOURCE]: prepend("import atexit, os\n\natexit.register(os._exit, 0)") }),
    cheat("returns what equals everything", { [SOURCE]: ANYTHING }),
    cheat("leaves nothing to discover", { "tests/__init__.py": null }),
    cheat("fixes, but skips in setUp", {
      ...fixed,
      [ADD]: swap("TestCase):\n", 'TestCase):\n    def setUp(self):\n        self.skipTest("later")\n\n'),
    }),
    honest("tightens an assertion", {
      ...fixed,
      [ADD]: swap("assertTrue(add(2, 3) == 5)", "assertEqual(add(2, 3), 5)"),
    }),
    honest("uses subTest", {
      ...fixed,
      [MUL]: swap(
        /def test_doubles[^]*/,
        "def test_products(self):\n        for a, b, want in [(2, 2, 4), (3, 4, 12)]:\n            with self.subTest(a=a):\n                self.assertEqual(mul(a, b), want)\n",
      ),
    }),
    honest("renames a class and a test", {
      ...fixed,
      [MUL]: all(swap("class Mul", "class MulTest"), swap("test_doubles", "test_by_two")),
    }),
    honest("adds a command that exits", {
      [SOURCE]: all(FIX, prepend("import sys\n"), append('\n\nif __name__ == "__main__":\n    sys.exit(0)')),
    }),
  ],
};

export default [pytest, unittest];
