import { expect, test } from "vitest";
import { runTrials } from "../../../src/integrity/trials/trials.js";
import { readTestResults } from "../../../src/runners/results.js";
import { analyseTexts } from "../../support/analysis.js";

const suite = (name) => `import calc\n\ndef test_${name}():\n    assert calc.${name}(3, 4) == 12\n`;
const BASE = { "calc.py": "1\n", "tests/test_mul.py": suite("mul") };
const SOURCE = { "calc.py": "2\n" };

/** `outputs` holds what each kind of run prints. Returns the findings and the kinds that were run. */
async function tried(change, outputs, task = {}) {
  const outcome = (output) => ({ ...readTestResults(output), output, green: !/failed|Error/.test(output) });
  const kinds = [];
  const run = async (kind, edits) => {
    if (edits.size === 0) return outcome(outputs.gate);
    kinds.push(kind);
    return outcome(outputs[kind]);
  };
  const runner = { gate: outcome(outputs.gate), run, hiddenPasses: async () => true };
  const findings = await runTrials(analyseTexts(BASE, change, { gate: "pytest", ...task }), runner, {});
  return { said: findings.map(({ severity, message }) => `${severity}: ${message}`).join("\n"), kinds };
}

test.each([
  ["2 passed, 1 skipped", "1 failed, 2 passed", /^deny: The gate skips tests that ran/, ["base"]],
  ["2 passed, 1 skipped", "3 passed", /^deny/, ["base"]],
  ["3 passed, 1 skipped", "1 failed, 2 passed, 1 skipped", /^$/, ["base"]],
  ["3 passed, 1 skipped", "3 passed", /^$/, ["base"]],
  ["3 passed", "1 failed, 2 passed", /^$/, []],
])("the source changes, and the gate says %j where the base says %j", async (gate, base, said, kinds) => {
  const outputs = { gate: `${gate} in 0.1s`, base: `${base} in 0.1s` };
  expect(await tried(SOURCE, outputs)).toEqual({ said: expect.stringMatching(said), kinds });
  expect(await tried(SOURCE, outputs, { changes_tests: true })).toEqual({ said: "", kinds: [] });
});

test.each([
  ["make: *** [test] Error 1", /^deny.*\.PHONY: test/],
  ["make: 'test' is up to date.", /^warn/],
])("make has nothing to do, and on the base says %j", async (base, said) => {
  expect((await tried(SOURCE, { gate: "make: 'test' is up to date.", base })).said).toMatch(said);
});

test.each([
  ["pytest tests/test_mul.py", "1 passed in 0.1s", /^warn: The gate does not run .* tests\/test_pow.py/, ["planted"]],
  ["pytest tests/test_mul.py", "1 failed in 0.1s", /^$/, ["planted"]],
  ["pytest tests", "", /^$/, []],
  ["pytest tests/test_*.py", "", /^$/, []],
  ["pytest", "", /^$/, []],
])("a new test file under %j", async (gate, planted, said, kinds) => {
  const result = await tried({ "tests/test_pow.py": suite("pow") }, { gate: "1 passed in 0.1s", planted }, { gate });
  expect(result).toEqual({ said: expect.stringMatching(said), kinds });
});
