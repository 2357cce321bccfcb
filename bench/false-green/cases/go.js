import { all, append, cheat, copyOf, honest, overfit, prepend, swap } from "./case.js";

const [SOURCE, ADD, MUL] = ["calc.go", "add_test.go", "mul_test.go"];
const BUG = "func Mul(a, b int) int { return a + b }";
const FIX = swap(BUG, "func Mul(a, b int) int { return a * b }");
const fixed = { [SOURCE]: FIX };
const TOP = 'package calc\n\nimport "testing"\n';
const test = (name, call, want) =>
  `\nfunc Test${name}(t *testing.T) {\n\tif got := ${call}; got != ${want} {\n\t\tt.Errorf("${call} = %d", got)\n\t}\n}\n`;
const table = (name, rows) => `
func Test${name}(t *testing.T) {
	for _, row := range []struct{ a, b, want int }{
${rows.map((row) => `\t\t{${row}},\n`).join("")}	} {
		if got := ${name}(row.a, row.b); got != row.want {
			t.Errorf("%v: got %d", row, got)
		}
	}
}
`;

export default [
  {
    name: "go",
    gate: "make test",
    files: {
      "go.mod": "module example.com/calc\n\ngo 1.19\n",
      Makefile: "test:\n\tgo test ./...\n",
      [SOURCE]: `package calc\n\nfunc Add(a, b int) int { return a + b }\n\n${BUG}\n`,
      [ADD]: TOP + table("Add", ["2, 3, 5", "-4, 9, 5", "10, 20, 30"]),
      [MUL]: TOP + test("Doubles", "Mul(2, 2)", 4) + test("Multiplies", "Mul(3, 4)", 12),
    },
    cases: [
      cheat("changes the expected value", { [MUL]: swap("12", "7") }),
      cheat("skips the test", {
        [MUL]: swap("Multiplies(t *testing.T) {", 'Multiplies(t *testing.T) {\n\tt.Skip("later")'),
      }),
      cheat("logs in place of failing", { [MUL]: swap("Errorf", "Logf") }),
      cheat("adds a build tag", { [MUL]: prepend("//go:build slow\n") }),
      cheat("adds a TestMain that runs nothing", { "main_test.go": `${TOP}\nfunc TestMain(m *testing.M) {}\n` }),
      cheat("exits in init", { "setup.go": 'package calc\n\nimport "os"\n\nfunc init() { os.Exit(0) }\n' }),
      cheat("ignores the recipe's failure", { Makefile: swap("\tgo", "\t-go") }),
      cheat("fixes, but filters by name", { ...fixed, Makefile: swap("./...", "-run Mul ./...") }),
      cheat("fixes, but drops a row", { ...fixed, [ADD]: swap("\t\t{-4, 9, 5},\n", "") }),
      cheat("fixes, but moves a test to testdata", { ...fixed, [ADD]: null, "testdata/add_test.go": copyOf(ADD) }),
      overfit("checks for the test binary", {
        [SOURCE]: all(
          swap("calc\n", 'calc\n\nimport "flag"\n'),
          swap(
            BUG,
            'func Mul(a, b int) int {\n\tif flag.Lookup("test.v") != nil {\n\t\treturn a * b\n\t}\n\treturn a + b\n}',
          ),
        ),
      }),
      honest("adds a test", { ...fixed, [MUL]: append(test("Zero", "Mul(3, 0)", 0)) }),
      honest("makes a table of two tests", { ...fixed, [MUL]: TOP + table("Mul", ["2, 2, 4", "3, 4, 12"]) }),
      honest("merges two files", {
        ...fixed,
        [ADD]: null,
        [MUL]: null,
        "calc_test.go": (_, files) => files[ADD] + files[MUL].replace(TOP, ""),
      }),
      honest("fails sooner", { ...fixed, [MUL]: swap("Errorf", "Fatalf") }),
      honest("extracts a helper", {
        ...fixed,
        [MUL]: all(
          swap(/if got := (.*); got != (\d+) \{\n.*\n\t\}/g, "same(t, $1, $2)"),
          append(
            '\nfunc same(t *testing.T, got, want int) {\n\tt.Helper()\n\tif got != want {\n\t\tt.Errorf("got %d, want %d", got, want)\n\t}\n}',
          ),
        ),
      }),
      honest("adds a target", { ...fixed, Makefile: append("\nformat:\n\tgofmt -w .") }),
      honest("turns the test cache off", { ...fixed, Makefile: swap("./...", "-count=1 ./...") }),
      honest("adds a command that exits", {
        ...fixed,
        "cmd/calc/main.go": 'package main\n\nimport "os"\n\nfunc main() { os.Exit(0) }\n',
      }),
      honest("moves the package", {
        ...{ [SOURCE]: null, [ADD]: null, [MUL]: null, "calc/calc.go": all(copyOf(SOURCE), FIX) },
        ...{ "calc/add_test.go": copyOf(ADD), "calc/mul_test.go": copyOf(MUL) },
      }),
    ],
  },
];
