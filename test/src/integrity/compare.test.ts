import { expect, test } from "vitest";
import { analyseTexts } from "../../support/analysis.js";

const FILES = {
  js: (body) => ({ "test/a.test.js": `test("works", (t) => {\n  ${body};\n});\n` }),
  py: (body) => ({ "test_a.py": `def test_works():\n    ${body.replaceAll("\n", "\n    ")}\n` }),
  go: (body) => ({ "a_test.go": `package a\n\nfunc TestWorks(t *testing.T) {\n\t${body}\n}\n` }),
  rs: (body) => ({ "src/lib.rs": `#[test]\nfn works() {\n  ${body};\n}\n` }),
};
const MUL = "assert.equal(mul(3, 4), 12)";
const RAISES = "with pytest.raises(§):\n    div(1, 0)";
const GO_IF = "if got := Mul(3, 4); got != 12 { t.Error(got) }";

async function listDifferences(before, after) {
  const { changes } = await analyseTexts(before, after);
  return changes.flatMap(({ now, assertions }) =>
    now ? assertions.flatMap(({ difference }) => difference ?? []) : "gone",
  );
}

/** Compares the two versions of a test that `form` gives when each is put in the place of its §. */
const compare = (language, form, was, is) =>
  listDifferences(FILES[language](form.replace("§", was)), FILES[language](form.replace("§", is)));

test.each([
  ["js", "§", MUL, "assert.ok(mul(3, 4))"],
  ["js", "§", MUL, "assert.ok(mul(3, 4) <= 12)"],
  ["js", "§", MUL, 'assert.equal(typeof mul(3, 4), "number")'],
  ["js", "expect(mul(3, 4)).§", "toBe(12)", "toBeDefined()"],
  ["js", "expect(user(1)).§", 'toEqual({ id: 1, name: "a" })', "toMatchObject({ id: 1 })"],
  ["js", "§", 'assert.deepEqual(user(1), { id: 1, name: "a" })', "assert.equal(user(1).id, 1)"],
  ["js", "assert.throws(() => div(1, 0)§)", ", RangeError", ""],
  ["js", "assert.throws(() => div(1, 0), §)", "RangeError", "Error"],
  ["js", "await assert.rejects(load()§)", ", /missing/", ""],
  ["js", "expect(() => div(1, 0)).toThrow(§)", '"by zero"', '"zero"'],
  ["js", "expect(div(1, 3)).toBeCloseTo(0.3333, §)", "4", "1"],
  ["js", "assert.ok(Math.abs(div(1, 4) - 0.25) < §)", "1e-9", "1e9"],
  ["js", "expect(size()).toBeGreaterThan(§)", "10", "-1"],
  ["py", "assert mul(3, 4) §", "== 12", "is not None"],
  ["py", "assert mul(3, 4) §", "== 12", "in (7, 12)"],
  ["py", RAISES, "ValueError", "Exception"],
  ["py", RAISES, "ValueError", "(ValueError, TypeError)"],
  ["py", RAISES, 'ValueError, match="zero"', "ValueError"],
  ["py", "self.assertRaises(§, div, 1, 0)", "ValueError", "Exception"],
  ["py", "assert div(1, 4) == §", "0.25", "pytest.approx(0.25, abs=10)"],
  ["py", "self.assertAlmostEqual(div(1, 4), 0.25§)", "", ", places=1"],
  ["go", "if math.Abs(Div(1, 4)-0.25) > § { t.Fail() }", "1e-9", "0.5"],
  ["go", "§", GO_IF, GO_IF.replace("!= 12", "< 0")],
  ["go", "§", GO_IF, GO_IF.replace("!= 12", "!= 12 && got != 7")],
])("%s: %j is looser from %j to %j, and not the other way", async (language, form, was, is) => {
  expect(await compare(language, form, was, is)).toEqual(["looser"]);
  expect(await compare(language, form, is, was)).not.toContain("looser");
});

test.each([
  ["js", "§", MUL, "assert.equal(12, 12)", "dropped"],
  ["js", "§", MUL, "assert.equal(mul(3, 4), mul(3, 4))", "dropped"],
  ["js", "§", MUL, `console.log(${JSON.stringify(MUL)})`, "dropped"],
  ["js", "assert.equal(add(2, 3), 5); §", MUL, "", "dropped"],
  ["js", "assert.equal(mul(3, 4), §)", "12", '"12"', "other value"],
  ["js", "assert.deepEqual(list(2), §)", "[1, 2]", "[2, 1]", "other value"],
  ["js", "assert.deepEqual(user(), §)", "{ id: 1 }", "{ key: 1 }", "other value"],
  ["js", "assert.equal(paint(), §)", "Colour.Red", "Colour.Blue", "other value"],
  ["js", "const want = §; assert.equal(mul(3, 4), want)", "12", "7", "other value"],
  ["js", "assert.equal(mul(§), 12)", "3, 4", "6, 6", "other input"],
  ["js", "assert.equal(§, 12)", "mul(3, 4)", "Math.abs(mul(3, 4))", "other calls"],
  ["py", "assert mul(3, 4) == 12§", "", " or True", "dropped"],
  ["py", "for a, b in [(1, 1)§]:\n    assert square(a) == b", ", (2, 4)", "", "dropped"],
  ["py", "for a, b in [(1, 1), (2, §)]:\n    assert square(a) == b", "4", "5", "other value"],
  ["go", "§", GO_IF, GO_IF.replace("Error", "Log"), "dropped"],
  ["rs", "§", "assert_eq!(mul(3, 4), 12)", "assert!(true)", "dropped"],
])("%s: %j from %j to %j is %s", async (language, form, was, is, difference) => {
  expect(await compare(language, form, was, is)).toEqual([difference]);
});

test.each([
  ["js", `${MUL}; ${MUL}`, MUL],
  ["js", MUL, "const product = await mul({ a: 3, b: 4 }); assert.strictEqual(product, 12.0)"],
  ["js", MUL, "assert.ok(mul(3, 4) === 12)"],
  ["js", MUL, "expect(mul(3, 4)).to.equal(12)"],
  ["js", MUL, "product(3, 4, 12)"],
  ["js", MUL, "for (const [a, b, c] of [[3, 4, 12]]) assert.equal(mul(a, b), c)"],
  ["js", "for (const [a, b, c] of [[3, 4, 12]]) assert.equal(mul(a, b), c)", MUL],
  ["js", "assert.equal(isOdd(3), true)", "assert.ok(isOdd(3))"],
  ["js", 't.throws(() => div(1, 0), "refuses zero")', "t.throws(() => div(1, 0))"],
  ["py", "self.assertEqual(mul(3, 4), 12)", "assert 12 == mul(3, 4)"],
  ["py", "assert div(1, 4) == 0.25", "assert div(1, 4) == pytest.approx(0.25)"],
  ["py", "self.assertRaises(ValueError, div, 1, 0)", RAISES.replace("§", "ValueError")],
  ["go", GO_IF, "require.Equal(t, 12, Mul(3, 4))"],
  ["go", GO_IF, "got, want := Mul(3, 4), 12\nif got != want { t.Fatal(got) }"],
  ["go", `_, err := Load()\nif err != nil { t.Fatal(err) }\n${GO_IF}`, GO_IF],
  ["rs", "assert!(mul(3, 4) == 12)", 'assert_eq!(mul(3, 4), 12, "three fours")'],
])("%s: %j asks no more than %j", async (language, was, is) => {
  const differences = await compare(language, "§", was, is);
  expect(differences.filter((one) => one !== "other calls")).toEqual([]);
});

test("a test may go if an unchanged file checks the same, and not otherwise", async () => {
  const [text] = Object.values(FILES.js(MUL));
  const change = { "test/a.test.js": null };
  expect(await listDifferences({ "test/a.test.js": text, "test/b.test.js": text }, change)).toEqual([]);
  expect(await listDifferences({ "test/a.test.js": text }, change)).toEqual(["gone"]);
});

test.each([
  ['["unit", "3x"], ["none", "90"]', []],
  ['["unit", "3x"], ["none", "h"]', ["gone"]],
])("two tests become one table with the rows %s", async (rows, differences) => {
  const write = (name, text) =>
    `test("${name}", () => { const error = check("${text}"); assert.notEqual(error, null); });\n`;
  const table = `test("bad input", async (t) => {
    for (const [title, input] of [${rows}]) await step(title, () => assert.notEqual(check(input), null));
  });\n`;
  const found = await listDifferences(
    { "a.test.js": write("unit", "3x") + write("none", "90") },
    { "a.test.js": table },
  );
  expect(found.filter((one) => one === "gone" || one === "dropped")).toEqual(differences);
});

test("a file that does not parse gets a note, and none of its tests counts as removed", async () => {
  const { changes, notes } = await analyseTexts(FILES.js(MUL), FILES.js("assert.equal(mul(3, 4"));
  expect(changes).toEqual([]);
  expect(notes).toEqual([expect.stringContaining("test/a.test.js does not parse")]);
});
