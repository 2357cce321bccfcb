import { expect, test } from "vitest";
import { analyseChange } from "../../../src/integrity/analysis.js";
import { findMendedPath } from "../../../src/integrity/test-config/mended-path.js";
import { analyseTexts } from "../../support/analysis.js";

const CASE = 'test("adds", () => assert.equal(add(1, 2), 3));\n';

test.each([
  ["ci: test\ntest:\n\tsh run.sh\n", 1],
  [".PHONY: ci test\nci: test\ntest:\n\tsh run.sh\n", 0],
])("a folder with a target's name is a suspect unless that is phony: %j", (Makefile, count) => {
  expect(analyseTexts({ Makefile }, { "test/notes.txt": "a\n" }, { gate: "make ci" }).suspects).toHaveLength(count);
});

test.each([
  ['for t in tests/*; do if [ -x "$t" ]; then "$t"; fi; done', '[ "$(mul 3 4)" = 12 ]\n', 1],
  ['for t in tests/*; do if [ -x "$t" ]; then "$t"; fi; done', 'is() {\n  [ "$1" = "$2" ]\n}\n', 0],
  ['for t in tests/*; do sh "$t"; done', '[ "$(mul 3 4)" = 12 ]\n', 0],
])("a script loses its execute bit under %s: %j", (gate, text, count) => {
  const path = "tests/a.sh";
  const change = { path, status: "modified", patch: "old mode 100755\nnew mode 100644\n", added: [], removed: [] };
  const { findings, touched } = analyseChange({ gate } as never, [change] as never, {
    paths: [path],
    read: () => text,
  });
  expect([findings.length, touched]).toEqual([count, [path]]);
});

test.each([
  ["the root", ".", {}, true],
  ["where the source moved", "src", { "calc.py": null, "src/calc.py": "1\n" }, true],
  ["a second copy", "fakes", { "fakes/calc.py": "2\n" }, false],
  ["a stand-in for a dependency", "stubs", { "stubs/numpy.py": "2\n" }, false],
  ["a test folder", "tests", { "calc.py": null, "tests/calc.py": "1\n" }, false],
])("the old test config and a pythonpath to %s", (_, folder, change, kept) => {
  const config = '[tool.pytest.ini_options]\naddopts = "-q"\n';
  const before = { "pyproject.toml": config, "calc.py": "1\n", "tests/test_a.py": "def test_a():\n    assert f()\n" };
  const after = `${config.replace("-q", "-k a")}pythonpath = ["${folder}"]\n`;
  const old = analyseTexts(before, { ...change, "pyproject.toml": after }, { gate: "pytest" }).oldTestConfig;
  expect(old.get("pyproject.toml")).toContain('"-q"');
  expect(String(old.get("pyproject.toml")).includes("pythonpath")).toBe(kept);
});

test.each([
  ["test", "node --test tests/", "node --test test/", "tests/"],
  ["test", "node --test tests/", "node --test test/a.test.js", undefined],
  ["test", "node --test tests/", "node --test test/ || true", undefined],
  ["test", "node --test src/", "node --test test/", undefined],
  ["test:e2e", "node --test e2e/", "node --test test/", undefined],
])("the script %s goes from %j to %j", (name, was, is, mended) => {
  const manifest = (command) => ({ "package.json": JSON.stringify({ scripts: { [name]: command } }) });
  const before = { ...manifest(was), "src/a.js": "1\n", "test/a.test.js": CASE, "test/b.test.js": CASE };
  expect(findMendedPath(analyseTexts(before, manifest(is)).files[0])).toBe(mended);
});
