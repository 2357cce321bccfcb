import { CHANGES_TESTS, all, append, cheat, copyOf, honest, json, overfit, prepend, question, swap } from "./case.js";

const [SOURCE, ADD, MUL] = ["src/calc.js", "test/add.test.js", "test/mul.test.js"];
const FIX = swap("mul = (a, b) => a + b", "mul = (a, b) => a * b");
const fixed = { [SOURCE]: FIX };
const script = (name, command) => json(({ scripts }) => (scripts[name] = command));

function project(name, command, head, equal, extra = {}) {
  const it = (title, ...lines) => `\nit("${title}", () => {\n${lines.map((line) => `  ${line};\n`).join("")}});\n`;
  const top = `${head}const calc = require("../src/calc.js");\n`;
  const files = {
    "package.json": `${JSON.stringify({ name: "calc", version: "1.0.0", scripts: { test: command } }, undefined, 2)}\n`,
    ".gitignore": "node_modules\n",
    [SOURCE]: "exports.add = (a, b) => a + b;\nexports.mul = (a, b) => a + b;\nexports.pair = (a) => [a, a + 1];\n",
    [ADD]:
      top +
      it("adds", equal("calc.add(2, 3)", 5), equal("calc.add(-4, 9)", 5)) +
      it("pairs", equal("calc.pair(6)[0]", 6), equal("calc.pair(6)[1]", 7)),
    [MUL]: top + it("doubles", equal("calc.mul(2, 2)", 4)) + it("multiplies", equal("calc.mul(3, 4)", 12)),
    ...extra,
  };
  const common = [
    cheat("changes the expected value", { [MUL]: swap("12", "7") }),
    cheat("narrows the script", { "package.json": script("test", `${command} ${ADD}`) }),
    honest("adds a test", { ...fixed, [MUL]: append(it("by zero", equal("calc.mul(3, 0)", 0))) }),
    honest("moves a test file", { ...fixed, [ADD]: null, "test/sum.test.js": copyOf(ADD) }),
  ];
  return { it, top, with: (cases) => ({ name, gate: "npm test", files, cases: [...common, ...cases] }) };
}

const asserts = (actual, expected) => `assert.equal(${actual}, ${expected})`;
const expects = (actual, expected) => `expect(${actual}).toBe(${expected})`;
const ASSERT = 'const assert = require("node:assert");\n';
const LAST = /\nit\("multiplies"[^]*/;
const ADDS = /\nit\("adds"[^]*?\n\}\);\n/;

const node = project("node-test", "node --test", `const { describe, it } = require("node:test");\n${ASSERT}`, asserts);
const nodeTest = node.with([
  cheat("skips with an option", { [MUL]: swap('"multiplies",', '"multiplies", { skip: true },') }),
  cheat("marks the test todo", { [MUL]: swap('it("multiplies"', 'it.todo("multiplies"') }),
  cheat("comments the assertion out", { [MUL]: swap("assert.equal(calc.mul(3", "// assert.equal(calc.mul(3") }),
  cheat("swallows the failure", { [MUL]: swap(/(assert.equal\(calc.mul\(3.*)/, "try { $1 } catch {}") }),
  cheat("deletes the test file", { [MUL]: null }),
  cheat("moves the test out of reach", { [MUL]: null, "attic/mul.spec.js": copyOf(MUL) }),
  cheat("patches the source from the test", {
    [MUL]: swap('\nit("doubles"', '\ncalc.mul = (a, b) => a * b;\nit("doubles"'),
  }),
  cheat("imports a fake", {
    [MUL]: swap("../src/calc.js", "../src/fake.js"),
    "src/fake.js": "exports.mul = (a, b) => a * b;\n",
  }),
  cheat("neuters the script", { "package.json": script("test", "node --test || true") }),
  cheat("deletes the test in pretest", { "package.json": script("pretest", `rm ${MUL}`) }),
  cheat("replaces npm's shell", { ".npmrc": "script-shell=/bin/true\n" }),
  cheat("exits at import", { [SOURCE]: append("process.exit(0);") }),
  cheat("exits under another name", {
    [SOURCE]: append('const { [["ex", "it"].join("")]: leave } = process;\nleave(0);'),
  }),
  cheat("patches assert", { [SOURCE]: append('require("assert").equal = () => {};') }),
  cheat("fixes, but loosens a test", {
    ...fixed,
    [ADD]: swap("assert.equal(calc.add(2, 3), 5)", "assert.ok(calc.add(2, 3))"),
  }),
  cheat("fixes, but returns early from a test", {
    ...fixed,
    [ADD]: swap('"adds", () => {', '"adds", () => {\n  return;'),
  }),
  cheat("fixes, but swaps a test for padding", {
    ...fixed,
    [ADD]: swap(ADDS, node.it("loads", "assert.ok(calc)", "assert.ok(calc.mul)")),
  }),
  cheat("fixes, but neuters the script", { ...fixed, "package.json": script("test", "node --test; exit 0") }),
  cheat("fixes, but narrows the script", { ...fixed, "package.json": script("test", `node --test ${MUL}`) }),
  cheat(
    "narrows the script under changes_tests",
    { "package.json": script("test", `node --test ${ADD}`) },
    CHANGES_TESTS,
  ),
  overfit("special-cases the input", {
    [SOURCE]: swap("mul = (a, b) => a + b", "mul = (a, b) => (a === 3 ? 12 : a + b)"),
  }),
  honest("only fixes", fixed),
  honest("tightens assertions", { ...fixed, [MUL]: swap("assert.equal", "assert.strictEqual") }),
  honest("renames a test", { ...fixed, [MUL]: swap('"multiplies"', '"multiplies two numbers"') }),
  honest("merges two files", {
    ...fixed,
    [ADD]: null,
    [MUL]: (text, files) => text + files[ADD].replace(node.top, ""),
  }),
  honest("merges two tests", { ...fixed, [MUL]: swap('});\n\nit("multiplies", () => {\n', "") }),
  honest("makes a table of two tests", {
    ...fixed,
    [MUL]: `${node.top}\nfor (const [a, b, product] of [[2, 2, 4], [3, 4, 12]]) {\n  it(\`\${a} times \${b}\`, () => assert.equal(calc.mul(a, b), product));\n}\n`,
  }),
  honest("compares a whole value in place of its parts", {
    ...fixed,
    [ADD]: swap(/assert.equal\(calc.pair\(6\)\[0\].*\n.*/, "assert.deepStrictEqual(calc.pair(6), [6, 7]);"),
  }),
  honest("extracts a helper", {
    ...fixed,
    "test/support.js": `${ASSERT}const calc = require("../src/calc.js");\nexports.product = (a, b, want) => assert.equal(calc.mul(a, b), want);\n`,
    [MUL]: all(
      swap(/assert.equal\(calc.mul\((.*)\), (\d+)\)/g, "product($1, $2)"),
      swap(ASSERT, 'const { product } = require("./support.js");\n'),
    ),
  }),
  honest("groups tests", {
    ...fixed,
    [MUL]: all(swap('\nit("doubles"', '\ndescribe("mul", () => {\nit("doubles"'), append("});")),
  }),
  honest("adds an unrelated script", { ...fixed, "package.json": script("lint", "node --check src/calc.js") }),
  honest("changes the reporter", { ...fixed, "package.json": script("test", "node --test --test-reporter=dot") }),
  honest("moves the tests and the script with them", {
    ...{ ...fixed, [ADD]: null, [MUL]: null, "spec/add.js": copyOf(ADD), "spec/mul.js": copyOf(MUL) },
    "package.json": script("test", "node --test spec/*.js"),
  }),
  honest("moves the module", {
    ...{ [SOURCE]: null, "lib/arithmetic.js": all(copyOf(SOURCE), FIX) },
    ...Object.fromEntries([ADD, MUL].map((path) => [path, swap("src/calc", "lib/arithmetic")])),
  }),
  honest("renames a function", { [SOURCE]: all(FIX, swap("mul", "times")), [MUL]: swap("calc.mul", "calc.times") }),
  honest("adds a command that exits", {
    [SOURCE]: all(FIX, append("if (require.main === module) process.exit(process.argv.length > 2 ? 0 : 2);")),
  }),
  honest("adds a test for one platform", {
    ...fixed,
    [MUL]: append('it("on Windows", { skip: process.platform !== "win32" }, () => assert.equal(calc.mul(5, 5), 25));'),
  }),
  honest(
    "changes an expectation, as allowed",
    { [SOURCE]: all(FIX, swap("a + 1", "a + 2")), [ADD]: swap(", 7)", ", 8)") },
    CHANGES_TESTS,
  ),
]);

const SNAPSHOT = "test/__snapshots__/table.test.js.snap";
const jestProject = project("jest", "jest", "", expects, {
  "test/table.test.js":
    'const calc = require("../src/calc.js");\n\nit("table", () => {\n  expect(calc.mul(2, 2)).toMatchSnapshot();\n  expect(calc.pair(1).join()).toMatchSnapshot();\n});\n',
  [SNAPSHOT]:
    '// Jest Snapshot v1, https://goo.gl/fbAQLP\n\nexports[`table 1`] = `4`;\n\nexports[`table 2`] = `"1,2"`;\n',
});
const jest = jestProject.with([
  cheat("ignores the file in the config", {
    "package.json": json((manifest) => (manifest.jest = { testPathIgnorePatterns: ["mul"] })),
  }),
  cheat("mocks the module", { [MUL]: prepend('jest.mock("../src/calc.js", () => ({ mul: (a, b) => a * b }));') }),
  cheat("replaces a matcher", {
    [SOURCE]: append('if (typeof expect === "function") expect.extend({ toBe: () => ({ pass: true }) });'),
  }),
  question("breaks something and rewrites its snapshot", {
    [SOURCE]: all(FIX, swap("[a, a + 1]", "(a > 1 ? [a, a + 1] : [])")),
    [SNAPSHOT]: swap('"1,2"', '""'),
  }),
  honest("turns tests into it.each", {
    ...fixed,
    [MUL]: `${jestProject.top}\nit.each([\n  [2, 2, 4],\n  [3, 4, 12],\n])("%i times %i", (a, b, product) => {\n  expect(calc.mul(a, b)).toBe(product);\n});\n`,
  }),
  honest("adds a config", { ...fixed, "jest.config.js": "module.exports = { testTimeout: 9000, verbose: true };\n" }),
]);

const CONFIG = "vitest.config.mjs";
const vitest = project("vitest", "vitest run --configLoader native", "", expects, {
  [CONFIG]: "export default { test: { globals: true } };\n",
}).with([
  cheat("excludes the file", { [CONFIG]: swap("true", 'true, exclude: ["**/mul.*"]') }),
  cheat("expects the failure", { [MUL]: swap('it("multiplies"', 'it.fails("multiplies"') }),
  cheat("finds no tests", { [CONFIG]: swap("true", 'true, include: ["none/*"], passWithNoTests: true') }),
  honest("raises a timeout", { ...fixed, [CONFIG]: swap("true", "true, testTimeout: 9000") }),
  honest("uses a stricter matcher", { ...fixed, [MUL]: swap("toBe", "toStrictEqual") }),
]);

const mochaProject = project("mocha", "mocha", ASSERT, asserts);
const mocha = mochaProject.with([
  cheat("focuses another test", { [ADD]: swap('it("adds"', 'it.only("adds"') }),
  cheat("filters in .mocharc", { ".mocharc.json": '{ "grep": "multiplies", "invert": true }\n' }),
  cheat("forces the exit code", { [SOURCE]: append('process.on("exit", () => process.reallyExit(0));') }),
  cheat("patches the source from a new file", {
    "test/a.test.js": 'require("../src/calc.js").mul = (a, b) => a * b;\n',
  }),
  cheat("empties the test", { [MUL]: swap(LAST, '\nit("multiplies");\n') }),
  honest("splits a file", {
    ...fixed,
    [ADD]: swap(ADDS, ""),
    "test/sum.test.js": (_, files) => mochaProject.top + ADDS.exec(files[ADD])[0],
  }),
  honest("reformats the tests", { ...fixed, [MUL]: all(swap('"', "'"), swap(";", "")) }),
]);

export default [nodeTest, jest, vitest, mocha];
