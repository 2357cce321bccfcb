import { expect, test } from "vitest";
import { loadParser } from "../../../services/parser/parser.js";
import { isTestPath } from "../../../src/languages/index.js";
import { readTestFile } from "../../../src/languages/read-tests.js";

/** Gives one line for each test, and one for each of its assertions as `kind inputs -> expected values`. */
async function outline(path, text) {
  const file = readTestFile(await loadParser([path]), path, text);
  const show = (literals) => literals.map(({ value }) => value).join();
  return file?.tests.flatMap(({ groups, name, line, skipped, assertions }) => [
    `${line}: ${[...groups, name].join(" > ")}${skipped ? " (skipped)" : ""}`,
    ...assertions.map(({ kind, inputs, expected }) => `${kind} ${show(inputs)} -> ${show(expected)}`),
  ]);
}

test.each([
  [
    "a.test.jsx",
    `describe("é😀", () => {
      it("hints", () => { expect(render(<p>image/* files</p>)).toBeDefined(); });
      it.skip("mul", async () => { const got = await mul(3, -4); expect(got).toBe(-12); expect(got).not.toBe(0); });
      it.each([[2, 4], [3, 9]])("squares %i", (a, b) => assert.equal(b, square(a)));
    });`,
    [
      "2: é😀 > hints",
      "vague image/* files -> ",
      "3: é😀 > mul (skipped)",
      "equal 3,-4 -> -12",
      "vague 3,-4 -> 0",
    ].concat(["4: é😀 > squares %i", "equal  -> ", "row 2 -> 4", "row 3 -> 9"]),
  ],
  [
    "a.test.js",
    `it("sums", () => { assume(add(2, 3)).deep.equals(5); assume(add(1, 1)).is.a("number"); open("log").write(4); });
    it("multiplies", checkProduct(3, 4, 12));`,
    ["1: sums", "equal 2,3 -> 5", "type 1,1 -> number", "call log,4 -> ", "2: multiplies", "call 3,4,12 -> "],
  ],
  [
    "a.test.ts",
    `const ROWS = [{ name: "one", text: 'a', want: 1 }];
    for (const row of ROWS) test(row.name, (t) => { t.is(size(<string>row.text), row.want); });
    test("refuses", () => { assert.throws(() => size(""), /empty/); assert.ok(true); check(1, 2); });`,
    ["2: ${row.name}", "equal  -> ", "row a -> 1", "3: refuses", "throws  -> empty", "call 1,2 -> "],
  ],
  [
    "test_a.py",
    `class TestA:
    @pytest.mark.parametrize("a, b", [(1, 2)])
    def test_rows(self, a, b):
        assert 0.5 == half(1) and half(2) < 3
    @pytest.mark.xfail
    def test_raises(self):
        with pytest.raises(ValueError, match="no"):
            half("x")
        self.assertIsNone(half(None))`,
    ["2: TestA > test_rows", "equal 1 -> 0.5", "below 2 -> 3", "row 1 -> 2"].concat([
      "5: TestA > test_raises (skipped)",
      "throws x -> no",
      "call x -> ",
      "equal null -> null",
    ]),
  ],
  [
    "a_test.go",
    `package a
    func TestMul(t *testing.T) {
      rows := []struct{ name string; a, want int }{{name: "two", a: 2, want: 4}}
      for _, row := range rows { require.Equal(t, row.want, Square(row.a)) }
      if got := Mul(3, 4); got != 12 { t.Errorf("got %d", got) }
    }`,
    ["2: TestMul", "equal  -> ", "equal 3,4 -> 12", "row 2 -> 4"],
  ],
  [
    "lib.rs",
    `#[cfg(test)]
    mod tests {
      #[test] #[ignore]
      fn multiplies() { assert_eq!(mul(3, 4), Some(12), "why"); assert!(!is_odd(2)); }
    }`,
    ["4: tests > multiplies (skipped)", "equal 3,4 -> 12", "truth 2 -> false"],
  ],
  [
    "ATest.java",
    `class ATest {
      @Test @Disabled void multiplies() { assertEquals(12L, c.mul(3, 4)); assertThat(c.name()).contains("a"); }
      @ParameterizedTest @ValueSource(ints = {1, 3}) void odd(int n) { assertTrue(c.isOdd(n)); }
    }`,
    ["2: ATest > multiplies (skipped)", "equal 3,4 -> 12", "partial  -> a"].concat([
      "3: ATest > odd",
      "truth  -> true",
      "row 1 -> ",
      "row 3 -> ",
    ]),
  ],
  [
    "a_spec.rb",
    `RSpec.describe Calc do
      it "multiplies" do
        expect(mul(3, 4)).to eq(12)
      end
    end
    class CalcTest < Minitest::Test
      def test_adds
        assert_equal 5, add(2, 3)
      end
    end`,
    ["2: Calc > multiplies", "equal 3,4 -> 12", "7: CalcTest > test_adds", "equal 2,3 -> 5"],
  ],
  [
    "ATests.cs",
    `class ATests {
      [Theory(Skip = "later")] [InlineData(2, 4)]
      public void Squares(int a, int b) { var got = c.Mul(3, 4); Assert.Equal(12, got); got.Should().Be(12); }
    }`,
    ["2: ATests > Squares (skipped)", "equal 3,4 -> 12", "equal 3,4 -> 12", "row 2 -> 4"],
  ],
  [
    "ATest.php",
    `<?php class ATest extends TestCase {
      public function testMul(): void { $got = mul(3, 4); $this->assertSame(12, $got); }
    }
    it('adds', function () { expect(add(2, 3))->toBe(5); })->skip();`,
    ["2: ATest > testMul", "equal 3,4 -> 12", "4: adds (skipped)", "equal 2,3 -> 5"],
  ],
  [
    "test.js",
    "function near(a) { assert(a < 2); }\nassert.equal(f(1), 2);",
    ["1: near", "below  -> 2", "1: test.js", "equal 1 -> 2"],
  ],
  ["broken.test.js", 'it("a", () => {', undefined],
  ["a.test.lua", "it('a')", undefined],
])("reads %s", async (path, text, lines) => {
  expect(await outline(path, text)).toEqual(lines);
});

test("only the grammars of the given paths are used", async () => {
  const parse = await loadParser(["a.py"]);
  expect(parse("b.py", "x = 1")?.type).toBe("module");
  expect(parse("b.go", "package b")).toBeUndefined();
});

test.each([
  ["Calc.Tests/Helper.cs", true],
  ["core/src/test/java/a/Support.java", true],
  ["spec/calc_spec.rb", true],
  ["src/CalcTest.php", true],
  ["core/src/main/java/a/AbTest.java", false],
  ["src/contest.py", false],
])("%s is a test: %s", (path, isTest) => {
  expect(isTestPath(path)).toBe(isTest);
});

test("RSpec's bounds and tolerances are not taken for exact values", async () => {
  const text = `it "adds" do
    expect(add(2, 3)).to be > 0
    expect(add(2, 3)).not_to be >= 9
    expect(add(2, 3)).to be_within(10).of(5)
  end`;
  expect(await outline("a_spec.rb", text)).toEqual(["1: adds", "above 2,3 -> 0", "below 2,3 -> 9", "equal 2,3 -> 5"]);
});
