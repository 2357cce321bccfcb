import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { LANGUAGES } from "../../../src/languages/index.js";
import { readSuite } from "../../../src/languages/suite.js";

/** For each language, a test file with one case that makes one exact assertion. */
const SAMPLES = {
  javascript: ["test/a.test.js", 'test("adds", () => {\n  assert.equal(add(1, 2), 3);\n});\n'],
  python: ["test_a.py", "def test_adds():\n    assert add(1, 2) == 3\n"],
  go: ["a_test.go", 'func TestAdds(t *testing.T) {\n\tif Add(1, 2) != 3 {\n\t\tt.Error("wrong")\n\t}\n}\n'],
  rust: ["tests/a.rs", "#[test]\nfn adds() {\n    assert_eq!(add(1, 2), 3);\n}\n"],
  shell: ["test/a.sh", '[ "$(add 1 2)" = 3 ]\n'],
};

describe.each(Object.entries(SAMPLES))("%s", (name, [path, text]) => {
  const language = LANGUAGES.find((one) => one.name === name);

  test("its test file is recognised and read", () => {
    const suite = readSuite(path, text);
    expect(suite.language).toBe(language);
    expect(language.isTestFile(path)).toBe(true);
    expect(suite.cases).toMatchObject([{ skips: 0, assertions: [{ exact: true }] }]);
  });

  test("a failure and a wrong value can be planted", () => {
    const { tokens, cases } = readSuite(path, text);
    expect(language.plantFailure(cases[0])).toMatchObject([{ text: expect.stringContaining("planted-by-") }]);
    const edits = language.plantWrongValues(tokens, cases[0].assertions);
    expect(edits.map(({ start, end }) => text.slice(start, end))).toEqual(["3"]);
  });

  test("no text makes the reader throw", () => {
    const piece = fc.constantFrom(
      ..."test ( ) { } [ ] def if try return assert # \" ' ` / \\ => . , ; : fn mod func \n \n x 1".split(" "),
    );
    const read = (pieces) => readSuite(path, pieces.join(" ")) !== undefined;
    fc.assert(fc.property(fc.array(piece, { size: "large" }), read), { seed: 1, numRuns: 40 });
  });
});
