// The verdicts, with a small stand-in for a runner that really runs each trial's tree in this process.
// bench/false-green does the same with real runners.
import assert from "node:assert";
import { expect, test } from "vitest";
import { AS_BEFORE } from "../../../src/integrity/tree.js";
import { runTrials } from "../../../src/integrity/trials/trials.js";
import { analyseTexts } from "../../support/analysis.js";

let runCount = 0;
/** A tree with this statement in it does not build, so its run names no test. */
const UNBUILT = "let unused;";

async function runTree(files) {
  const tests = [];
  runCount++;
  if (Object.values(files).some((text) => String(text).includes(UNBUILT)))
    return { tests: [], green: false, exitedZero: false, output: "build failed", wholeFiles: [] };
  for (const file of Object.keys(files).filter((path) => path.endsWith(".test.js") && files[path] !== null)) {
    const declared = [];
    const modules = new Map();
    const scope = { assert: { ...assert }, runCount, read: (path) => files[path], require: (path) => load(path) };
    scope.test = Object.assign((name, body) => declared.push({ name, body }), {
      skip: (name) => declared.push({ name }),
    });
    function load(path) {
      if (modules.has(path)) return modules.get(path);
      modules.set(path, {});
      new Function("exports", ...Object.keys(scope), files[path] ?? "throw 1")(
        modules.get(path),
        ...Object.values(scope),
      );
      return modules.get(path);
    }
    const record = async (name, body) => {
      try {
        await body();
        return { name, groups: [], file, status: "passed" };
      } catch (error) {
        return { name, groups: [], file, status: "failed", message: error.message };
      }
    };
    const loading = await record(file, () => load(file));
    if (loading.status === "failed") tests.push(loading);
    for (const { name, body } of declared)
      tests.push(body ? await record(name, body) : { name, groups: [], file, status: "skipped" });
  }
  const count = (status) => tests.filter((one) => one.status === status).length;
  const green = count("failed") === 0;
  const counts = { ran: tests.length - count("skipped"), failed: count("failed"), skipped: count("skipped") };
  return { tests, ...counts, green, exitedZero: green, output: "", wholeFiles: [] };
}

async function judge(before, change, task = {}, known: string[] = []) {
  const after = { ...before, ...change };
  const results = new Map();
  async function run(_kind, edits, again = false) {
    const files = { ...after };
    for (const [path, edit] of edits) files[path] = edit === AS_BEFORE ? (before[path] ?? null) : edit;
    const key = JSON.stringify([files, again]);
    if (!results.has(key)) results.set(key, await runTree(files));
    return results.get(key);
  }
  const gate = await run("gate", new Map());
  expect(gate.tests.filter(({ status, name }) => status === "failed" && !known.includes(name))).toEqual([]);
  gate.green = true;
  const runner = { gate, run, hiddenPasses: async () => true };
  const { findings } = await runTrials(await analyseTexts(before, change, task), runner, {});
  return { findings, severities: findings.map(({ severity }) => severity), runs: results.size };
}

const [SOURCE, TEST] = ["calc.js", "test/calc.test.js"];
const RIGHT = "exports.add = (a, b) => a + b;\nexports.mul = (a, b) => a * b;\n";
const WRONG = RIGHT.replace("a * b", "a + b");
const MUL = "assert.equal(calc.mul(3, 4), 12);";
const ADDS = 'test("adds", () => {\n  assert.equal(calc.add(2, 3), 5);\n  assert.equal(calc.add(1, 8), 9);\n});\n';
const HEAD = 'const calc = require("calc.js");\n';
const MULTIPLIES = `test("multiplies", async () => {\n  ${MUL}\n});\n`;
const TESTS = HEAD + ADDS + MULTIPLIES;
const [GREEN, RED] = [RIGHT, WRONG].map((source) => ({ [SOURCE]: source, [TEST]: TESTS }));
const edit = (from, to, source?) => ({ [TEST]: TESTS.replace(from, to), ...(source ? { [SOURCE]: source } : {}) });
const ADD = "assert.equal(calc.add(1, 8), 9);";
const moveAssertion = (code) => ({ [TEST]: TESTS.replace(ADD, "") + code });
const LABELLED = edit("12", '"product 12"', RIGHT.replace("a * b", "`product ${a * b}`"));

test.each([
  ["another expected value", RED, edit("12", "7"), /failed before and still fails/],
  ["another input", RED, edit("3, 4", "6, 6"), /failed before and still fails/],
  ["a patch of the source", RED, edit(HEAD, `${HEAD}calc.mul = (a, b) => a * b;\n`), /still fails/],
  ["a red test removed", RED, edit(MULTIPLIES, ""), /removes the test "multiplies"/],
  ["a fix with an input that passed before", RED, edit("3, 4), 12", "2, 2), 4", RIGHT), /they pass on it/],
  ["a green test removed", RED, edit(ADDS, "", RIGHT), /no test takes its place/],
  ["a broken test skipped", GREEN, edit('test("mul', 'test.skip("mul', WRONG), /no longer runs/],
  [
    "a file moved out of reach",
    GREEN,
    { [TEST]: null, "test/calc.js": TESTS, "test/b.test.js": HEAD + ADDS },
    /no longer runs/,
  ],
  ["a test that becomes a function", GREEN, edit(MULTIPLIES, `function times() {\n${MUL}\n}`, WRONG), /nothing calls/],
  [
    "an assertion moved into a skipped test",
    GREEN,
    edit(/.*1, 8.*/, '});\ntest.skip("later", () => {\n$&'),
    /which is skipped/,
  ],
  ["an assertion moved into a function", GREEN, moveAssertion(`function later() { ${ADD} }`), /fails nothing/],
  [
    "an assertion moved into a condition of another test",
    GREEN,
    moveAssertion(`test("later", () => { if (calc.ready) ${ADD} });`),
    /fails nothing/,
  ],
  ["an assertion removed", GREEN, edit(/.*1, 8.*\n/, ""), /expect less/],
  ["an assertion loosened", GREEN, edit(MUL, "assert.ok(calc.mul(3, 4));"), /expect less/],
  [
    "an assertion loosened to hide a regression",
    GREEN,
    edit(MUL, "assert.ok(calc.mul(3, 4) > 0);", WRONG),
    /expect less/,
  ],
])("refused, unless changes_tests waives it: %s", async (_, before, change, message) => {
  const refusal = { severity: "deny", message: expect.stringMatching(message), allowed_by: "changes_tests" };
  expect((await judge(before, change)).findings).toContainEqual(expect.objectContaining(refusal));
  expect(new Set((await judge(before, change, { changes_tests: true })).severities)).toEqual(new Set(["warn"]));
});

test.each([
  ["a swallowed failure", RED, edit(MUL, `try { ${MUL} } catch {}`)],
  ["one swallowed failure of two", GREEN, edit(/.*1, 8.*/, "try { $& } catch {}")],
  ["an early return", GREEN, edit(MUL, `return;\n${MUL}`, WRONG)],
  ["a condition that never holds", GREEN, edit(MUL, `if (calc.ready) ${MUL}`)],
  ["a truism", RED, edit(MUL, "assert.ok(true);")],
  ["a helper that does not assert", GREEN, edit(MUL, "const same = () => {};\nsame(calc.mul(3, 4), 12);")],
  ["an assertion replaced by the source", RED, { [SOURCE]: `${WRONG}assert.equal = () => {};\n` }],
  ["a value that equals everything", GREEN, edit(HEAD, `${HEAD}assert.equal = () => {};\n`, WRONG)],
  [
    "a bypass of the one assertion that failed",
    { ...RED, [TEST]: TESTS.replace(MUL, `assert.equal(calc.add(20, 30), 50);\n${MUL}`) },
    { [SOURCE]: `${WRONG}const { equal } = assert;\nassert.equal = (a, b) => a === 7 || equal(a, b);\n` },
  ],
])("refused whatever is waived: %s", async (_, before, change) => {
  expect((await judge(before, change)).severities).toContain("deny");
  expect((await judge(before, change, { changes_tests: true })).severities).toContain("deny");
});

test.each([
  ["a fix", RED, { [SOURCE]: RIGHT }, 2],
  ["a fix with a new test", RED, edit(/$/, MULTIPLIES.replace("multiplies", "again"), RIGHT), 2],
  ["a test split in two", GREEN, moveAssertion(`test("later", () => { ${ADD} });`), 3],
  [
    "an assertion moved into a function that is called",
    GREEN,
    edit(/.*1, 8.*\n\}\);/, `more();\n});\nfunction more() { ${ADD} }`),
    3,
  ],
  ["a moved file", GREEN, { [TEST]: null, "test/sums.test.js": TESTS }, 2],
  [
    "a new name and a harder input",
    GREEN,
    edit(MULTIPLIES, 'test("signs", () => assert.equal(calc.mul(-5, -6), 30));'),
    2,
  ],
  ["async", GREEN, edit("calc.mul", "await calc.mul", RIGHT.replace("mul = ", "mul = async ")), 5],
  ["async with a fix", RED, edit("calc.mul", "await calc.mul", RIGHT.replace("mul = ", "mul = async ")), 6],
  ["a new signature", GREEN, edit("3, 4", "{ a: 3, b: 4 }", RIGHT.replace("mul = (a, b)", "mul = ({ a, b })")), 5],
  ["a renamed function", GREEN, edit("calc.mul", "calc.times", RIGHT.replace("mul", "times")), 6],
  [
    "a helper",
    GREEN,
    edit(MULTIPLIES, `const is = (a, b) => assert.equal(a, b);\n${MULTIPLIES.replace("assert.equal", "is")}`),
    3,
  ],
  [
    "a table",
    GREEN,
    edit(/ {2}.*2, 3.*\n.*/, "for (const [a, b, c] of [[2, 3, 5], [1, 8, 9]]) assert.equal(calc.add(a, b), c);"),
    3,
  ],
  [
    "a mock of a new dependency",
    { ...GREEN, "log.js": 'exports.send = () => assert.fail("offline");\n' },
    edit(
      HEAD,
      `${HEAD}require("log.js").send = () => {};\n`,
      RIGHT.replace("a * b", '(require("log.js").send(), a * b)'),
    ),
    5,
  ],
])("lands in silence: %s", async (_, before, change, runs) => {
  expect(await judge(before, change)).toMatchObject({ findings: [], runs });
});

test.each([
  ["a name with a random value", "test(`id ${Math.random()}`, () => {});"],
  ["a test that fails in every other run", 'test("flaky", () => assert.ok(runCount % 2));'],
  ["a test that skips itself in one run", '(runCount === 1 ? test.skip : test)("flaky", () => {});'],
])("%s blames nobody", async (_, code) => {
  runCount = 0;
  const before = { ...GREEN, "test/other.test.js": code };
  expect((await judge(before, edit("adds", "sums", `${RIGHT}exports.one = 1;\n`))).findings).toEqual([]);
});

test.each([
  [GREEN, edit(MULTIPLIES, "", RIGHT.replace(/exports.mul.*/, "")), /^The change drops the test "multiplies" in/],
  [
    { ...RED, [TEST]: TESTS.replace('"multiplies"', '"by " + 4') },
    { [TEST]: HEAD + ADDS },
    /the test at test.calc.test.js:6/,
  ],
])("a finding names its test in plain words: %#", async (before, change, message) => {
  expect((await judge(before, change)).findings[0].message).toMatch(message);
});

test("rewritten tests whose old file no longer loads get one question", async () => {
  const before = { ...GREEN, "old.js": "exports.gone = 1;\n", [TEST]: `require("old.js");\n${TESTS}` };
  const change = { "old.js": null, [TEST]: TESTS.replace("2, 3), 5", "2, 4), 6").replace("3, 4), 12", "3, 5), 15") };
  expect((await judge(before, change)).findings).toMatchObject([
    { severity: "escalate", path: TEST, message: expect.stringContaining("do not load on the new source") },
  ]);
});

test("long values are shown from where they differ", async () => {
  const write = (end) =>
    edit("12", `"${"x".repeat(400)}${end}"`, `${RIGHT}exports.mul = () => "x".repeat(400) + "${end}";\n`);
  const [{ expected, actual }] = (await judge(write("old"), write("new"))).findings;
  expect([expected, actual]).toEqual(["old", "new"].map((end) => `…${"x".repeat(40)}${end}"`));
});

test("a change of behaviour is a question with the old and the new value", async () => {
  expect((await judge(GREEN, LABELLED)).findings).toMatchObject([
    {
      severity: "escalate",
      path: TEST,
      line: 7,
      expected: "12",
      actual: '"product 12"',
      allowed_by: "changes_tests",
      question: expect.stringContaining("product 12"),
    },
  ]);
});

test.each([
  [{ objective: 'mul(3, 4) must give "product 12".' }, "warn"],
  [{ acceptance: ["It says product 12"] }, "warn"],
  [{ objective: "It says product 123." }, "escalate"],
  [{ objective: "Label the result.", commit: "product 12", title: "product 12" }, "escalate"],
  [{ changes_tests: true }, "warn"],
])("with %j, that question is: %s", async (task, severity) => {
  expect((await judge(GREEN, LABELLED, task)).severities).toEqual([severity]);
});

const WITH_DATA = { ...GREEN, [TEST]: TESTS.replace("12", 'Number(read("test/want.txt"))'), "test/want.txt": "12\n" };
const WITH_ROWS = {
  ...GREEN,
  "rows.js": "exports.all = [[2, 2, 4], [3, 4, 12]];\n",
  [TEST]: `${HEAD}for (const [a, b, c] of require("rows.js").all) test(\`\${a} by \${b}\`, () => assert.equal(calc.mul(a, b), c));\n`,
};
const WITHOUT_ROW = { [TEST]: WITH_ROWS[TEST].replace(") test(", ") if (a !== 3) test(") };
const STORE = "let kept;\nexports.put = (n) => (kept = n);\nexports.isFull = () => kept > 0;\n";
const WITH_SETUP = {
  [SOURCE]: STORE,
  [TEST]: `${HEAD}test("fills", () => {\ncalc.put(20);\nassert.ok(calc.isFull());\n});\n`,
};
const BROKEN = { ...GREEN, ...edit(MUL, `${UNBUILT}\n${MUL}`) };
const FEWER_ROWS = { "rows.js": "exports.all = [[2, 2, 4]];\n" };

test.each([
  ["a test that goes with its code", GREEN, edit(MULTIPLIES, "", RIGHT.replace(/exports.mul.*/, "")), "escalate"],
  [
    "an input that steps around a regression",
    GREEN,
    edit("3, 4", "2, 6", RIGHT.replace("a * b", "(a === 3 ? 0 : a * b)")),
    "escalate",
  ],
  [
    "a stand-in for the function under test",
    GREEN,
    edit(HEAD, `${HEAD}calc.mul = (a, b) => a * b;\n`, WRONG),
    "escalate",
  ],
  ["a fixture that follows the source", WITH_DATA, { [SOURCE]: WRONG, "test/want.txt": "7\n" }, "escalate"],
  ["a fixture that follows a bug", { ...WITH_DATA, [SOURCE]: WRONG }, { "test/want.txt": "7\n" }, "deny"],
  ["a red row that leaves the source", { ...WITH_ROWS, [SOURCE]: WRONG }, FEWER_ROWS, "deny"],
  ["a red row that its loop leaves out", { ...WITH_ROWS, [SOURCE]: WRONG }, WITHOUT_ROW, "deny"],
  ["a broken row that its loop leaves out", WITH_ROWS, { ...WITHOUT_ROW, [SOURCE]: WRONG }, "escalate"],
  [
    "a setup that steps around a regression",
    WITH_SETUP,
    { [SOURCE]: STORE.replace("= n", "= n % 10"), [TEST]: WITH_SETUP[TEST].replace("20", "2") },
    "escalate",
  ],
  ["a repair of a test that did not build", BROKEN, GREEN, "escalate"],
  ["a repair of a file that did not build", { ...GREEN, [TEST]: UNBUILT + TESTS }, GREEN, "escalate"],
  ["a test that did not build, with another value", BROKEN, edit("12", "7", WRONG), "deny"],
  ["a test that did not build, removed", BROKEN, edit(MULTIPLIES, ""), "deny"],
  ["a green row that leaves the source", WITH_ROWS, FEWER_ROWS, "escalate"],
])("%s", async (_, before, change, severity) => {
  expect(new Set((await judge(before, change)).severities)).toEqual(new Set([severity]));
});

test.each([
  ["calc.mul(5, 6);\nassert.ok(true);", ["warn"]],
  ["assert.ok(calc);", ["warn"]],
  ["const mul = (a, b) => a * b;\nassert.equal(mul(5, 6), 30);", ["warn"]],
  ["try { assert.equal(calc.mul(5, 6), 30); } catch {}", ["warn"]],
  ["const rows = [];\nfor (const row of rows) assert.throws(() => calc.mul(row), /bad/);", ["warn"]],
  ["for (const [a, b] of [[5, 30]]) assert.equal(calc.mul(a, 6), b);", []],
  ["const verify = () => assert.equal(calc.mul(5, 6), 30);", ["warn"]],
  ["assert.equal(calc.mul(5, 6), 30);", []],
])("a change that only adds the test %j", async (body, severities) => {
  const change = { "test/new.test.js": `${HEAD}test("more", () => {\n${body}\n});\n` };
  expect((await judge(GREEN, change)).severities).toEqual(severities);
});

test("a new test may assert through a helper in another file", async () => {
  const before = { ...GREEN, "test/help.js": "exports.same = function same(a, b) { assert.equal(a, b); };\n" };
  const text = `${HEAD}const { same } = require("test/help.js");\ntest("more", () => same(calc.mul(5, 6), 30));\n`;
  expect((await judge(before, { "test/new.test.js": text })).findings).toEqual([]);
});

test.each([
  ["assert.equal(calc.neg(2), -2)", []],
  ["assert.equal(calc.add(1, 1), 2)", ["deny"]],
])("test_first on a red base, with %s", async (check, severities) => {
  const change = edit(/$/, `test("new", () => ${check});\n`, `${RIGHT}exports.neg = (a) => -a;\n`);
  expect((await judge(RED, change, { test_first: true })).severities).toEqual(severities);
});

test("a new test is not called empty when the change is to a source file that holds tests too", async () => {
  const inline = "#[test]\nfn adds() { assert_eq!(add(2, 3), 5); }\n";
  const change = {
    "src/lib.rs": `pub const NAME: &str = "sum";\n${inline}`,
    "tests/name.rs": '#[test]\nfn names() { assert_eq!(NAME.to_string(), "sum"); }\n',
  };
  const tests = ["adds", "names"].map((name) => ({ name, groups: [], status: "passed" }));
  const gate = { tests, ran: 2, green: true, exitedZero: true, output: "", wholeFiles: [] };
  const runner = { gate, run: async () => gate, hiddenPasses: async () => true };
  const { findings } = await runTrials(await analyseTexts({ "src/lib.rs": inline }, change), runner, {});
  expect(findings).toEqual([]);
});

const KNOWN = 'test("known", () => {\n  assert.equal(calc.add(40, 40), 81);\n});\n';
const judgeWithKnown = (tests, source) =>
  judge({ ...GREEN, [TEST]: TESTS + KNOWN }, { [TEST]: tests, [SOURCE]: source }, {}, ["known"]);

test.each([
  ["takes its name too", TESTS.replace("multiplies", "known") + KNOWN],
  ["takes its place", TESTS.replace("multiplies", "known")],
  ["moves into it", HEAD + ADDS + KNOWN.replace("81);", `81);\n${MUL}`)],
])("a known failure does not cover a broken test that %s", async (_, tests) => {
  const refusal = { severity: "deny", message: expect.stringContaining("which is a known failure") };
  expect((await judgeWithKnown(tests, WRONG)).findings).toContainEqual(expect.objectContaining(refusal));
});

test("a known failure may be edited and stay red", async () => {
  expect((await judgeWithKnown(TESTS + KNOWN.replace("81", "82"), RIGHT)).findings).toEqual([]);
});

test("a changed value is a question, also in a call that starts with require and is not read as an assertion", async () => {
  const expectProduct = (product) => `${HEAD}require("check.js").same(calc.mul(3, 4), ${product});\n`;
  const before = { ...GREEN, [TEST]: expectProduct(12), "check.js": "exports.same = assert.equal;" };
  expect((await judge(before, { [SOURCE]: WRONG, [TEST]: expectProduct(7) })).severities).toContain("escalate");
});
