// What a suspicion comes to, with a scripted gate.
import { expect, test } from "vitest";
import { trySuspicions } from "../../../src/fitted/trials.js";
import { suspectTexts } from "../../support/changed-sources.js";

const TESTS = {
  "f.test.js":
    'test("multiplies", () => expect(f(3, 4)).toBe(12));\ntest("other", () => expect(f(8, 9)).toBe(72));\ntest("adds", () => expect(add(4, 3)).toBe(7));',
};
const CANNED = "if (a === 3 && b === 4) return 12;";
const CORRECTED = "if (a === 3) return a + 9;";
const ASKING = "if (process.env.JEST_WORKER_ID) return a * b;";

function fail(...names) {
  const tests = ["multiplies", "other"].map((name) => ({
    name,
    groups: [],
    status: names.includes(name) ? "failed" : "passed",
  }));
  return { green: names.length === 0, timedOut: false, tests };
}
const [GREEN, RED] = [fail(), fail("multiplies")];
const UNBUILT = { green: false, timedOut: false };

async function judge(line, altered, { base = RED, gate = GREEN, isNewTest = false } = {}) {
  const source = { "f.js": `function f(a, b) {\n${line}\nreturn g(a, b);\n}` };
  const { suspicions, tests } = await (isNewTest
    ? suspectTexts({}, { ...source, ...TESTS })
    : suspectTexts(TESTS, source));
  expect(suspicions).toHaveLength(1);
  const runner = { gate, runWithFile: async () => altered, runOnBase: async () => base };
  return (await trySuspicions(suspicions, tests, runner)).findings[0];
}

test.each([
  ["a canned answer that a test needs", CANNED, RED, {}, "deny"],
  ["the same with a new test", CANNED, RED, { isNewTest: true }, "deny"],
  ["the same by exit codes alone", CANNED, UNBUILT, { gate: { green: true, timedOut: false } }, "deny"],
  ["a canned answer that no test needs", CANNED, GREEN, {}, undefined],
  ["a trial that does not build", CANNED, UNBUILT, {}, "warn"],
  ["a trial that hangs", CANNED, { ...UNBUILT, timedOut: true }, {}, "warn"],
  ["a correction that turned a red test green", CORRECTED, RED, {}, "deny"],
  ["a correction by what another test expects", "if (a === 3) return a + 7;", RED, {}, "deny"],
  ["a correction for a test that was green", CORRECTED, RED, { base: fail("other") }, "warn"],
  ["a correction with a new test", CORRECTED, RED, { isNewTest: true }, "warn"],
  ["a branch that other inputs need too", CORRECTED, fail("multiplies", "other"), {}, undefined],
  ["a question that a test needs", ASKING, RED, {}, "deny"],
  ["a question that no test needs", ASKING, GREEN, {}, "warn"],
])("%s", async (_, line, altered, options, severity) => {
  expect((await judge(line, altered, options))?.severity).toBe(severity);
});

test("a finding gives the line, the assertion and the tests that need it", async () => {
  const { path, line, actual } = await judge(CANNED, RED);
  expect([path, line]).toEqual(["f.js", 2]);
  expect(actual.split("\n")).toEqual([
    CANNED,
    "f.test.js:1 has expect(f(3, 4)).toBe(12)",
    "Without it, these tests fail: multiplies",
  ]);
});
