import { expect, test } from "vitest";
import { AS_BEFORE } from "../../../src/integrity/tree.js";
import { analyseTexts } from "../../support/analysis.js";

const PY = "def test_a():\n    assert mul(3, 4) == 12\n";
const JS = 'test("a", () => expect(mul(3, 4)).toBe(12));\n';
const rows = (row) => `@pytest.mark.parametrize("a, b", [\n    ${row},\n])\n${PY}`;

test.each([
  ["test_a.py", `@pytest.mark.xfail(\n    strict=True, reason="(see 12)"\n)\n${PY}`, PY],
  ["test_a.py", `@unittest.expectedFailure\n${PY}`, PY],
  ["test_a.py", rows("pytest.param(3, 4, marks=pytest.mark.xfail)"), rows("(3, 4)")],
  ["a.test.js", JS.replace("test", "test.failing"), JS],
])("an old test is put back without the marker that the change took off: %s %j", (path, before, after) => {
  expect(analyseTexts({ [path]: before }, { [path]: after }).oldTests.get(path)).toBe(after);
});

test("no other edit comes back with it", () => {
  const before = { "a.test.js": JS.replace("test", "test.failing") };
  expect(analyseTexts(before, { "a.test.js": JS.replace("12", "7") }).oldTests.get("a.test.js")).toBe(AS_BEFORE);
});
