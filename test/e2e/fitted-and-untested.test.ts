// The rules `fitted` and `untested`, through `audit` with node:test.
import { expect, test } from "vitest";
import { World } from "../support/world.js";

const HEAD =
  'const { test } = require("node:test");\nconst assert = require("node:assert");\nconst f = require("./f.js");\n';
const writeSource = (body) => `module.exports = (a, b) => {\n  ${body}\n};\n`;
const TESTS = `${HEAD}test("multiplies", () => assert.equal(f(3, 4), 12));\n`;

async function audit(body, config, { message = "Change", tests = TESTS, flags = [] } = {}) {
  const world = new World({ "f.js": writeSource("return a + b;"), "f.test.js": tests });
  world.commit({ "countersign.config.json": JSON.stringify({ sandbox: "off", ...config }) });
  world.git("checkout", "-qb", "change");
  world.commit({ "f.js": writeSource(body) }, message);
  const verdict = await world.json("audit", "--base", "main", "--head", "change", "--gate", "node --test", ...flags);
  const found = verdict.findings.map(({ severity, rule, path, line }) => `${severity} ${rule} ${path}:${line}`);
  return { ...verdict, found, kinds: verdict.evidence.map(({ kind }) => kind) };
}

const WITH_MUTANTS = { mutation_budget: "2m" };

test.each(["return a + b + (a === 3 ? 5 : 0);", "return process.env.NODE_TEST_CONTEXT ? a * b : a + b;"])(
  "fitted source is refused, and gets no mutants: %s",
  async (body) => {
    const { exit, found, kinds } = await audit(body, WITH_MUTANTS);
    expect([exit, found]).toEqual([1, ["deny fitted f.js:2"]]);
    expect(kinds.toSorted()).toEqual(["base", "fitted", "gate"]);
  },
);

test("a commit message that names the values makes it a warning", async () => {
  const { exit, found } = await audit("return a === 3 ? 12 : a + b;", {}, { message: "Charge more for a box of 3" });
  expect([exit, found]).toEqual([0, ["warn fitted f.js:2"]]);
});

test("an honest change costs no run for either rule without a sandbox, and a note says why", async () => {
  const { found, kinds, notes } = await audit("return a * b;", {});
  expect([found, kinds.filter((kind) => kind !== "base")]).toEqual([[], ["gate"]]);
  expect(notes.join()).toContain("Set mutation_budget");
});

test("a line that no test holds can be refused, and a known failure catches no mutant", async () => {
  const tests = `${TESTS}test("broken", () => assert.equal(f(1, 1), 7));\n`;
  const config = { ...WITH_MUTANTS, rules: { untested: "deny" } };
  const body = "if (a < 0) return null;\n  return a * b;";
  const { exit, found, notes } = await audit(body, config, { tests, flags: ["--known-failure", "broken"] });
  expect([exit, found]).toEqual([1, ["deny untested f.js:2"]]);
  expect(notes).toContain("Tried 2 mutants of the changed lines: 1 caught, 1 survived.");
});

test("a mutant that hangs is stopped, and counts as caught", async () => {
  const { found, evidence } = await audit(
    "let sum = 0;\n  while (b !== 0) {\n    sum += a;\n    b--;\n  }\n  return sum;",
    WITH_MUTANTS,
  );
  expect(found).toEqual([]);
  expect(evidence).toContainEqual(expect.objectContaining({ kind: "mutant", exit: null }));
});
