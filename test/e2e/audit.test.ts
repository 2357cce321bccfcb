import fs from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import { World, rulesOf } from "../support/world.js";

const TEST = '[ "$(cat answer)" = 42 ]\n';
const POLICY = `export default { name: "no-todo", result: ({ changes }) =>
  changes.filter(({ added }) => added.includes("TODO")).map(({ path }) => ({ message: "Finish [it].", path, line: 2 })) };`;

function branched(base, change) {
  const world = new World({ answer: "41\n", "test.sh": TEST, ...base });
  fs.rmSync(path.join(world.repo, "countersign.config.json"));
  world.git("checkout", "-qb", "topic");
  world.commit(change);
  return world;
}
const audit = (world, ...flags) => world.json("audit", "--base", "main", "--gate", "sh test.sh", ...flags);

test("it judges from the merge base, and writes no ref and no run (I9)", async () => {
  const world = branched({}, { answer: "42\n" });
  world.git("checkout", "-q", "main");
  world.commit({ "test.sh": "exit 1\n" });
  const refs = world.git("for-each-ref");
  const verdict = await audit(world, "--head", "topic");
  expect(verdict).toMatchObject({ exit: 0, status: "approved", findings: [], paths: ["answer"] });
  expect(verdict.evidence).toMatchObject([
    { command: "sh test.sh", exit: 0, tree: world.git("rev-parse", "topic^{tree}") },
  ]);
  expect(world.git("for-each-ref")).toBe(refs);
  expect(fs.existsSync(path.join(world.repo, ".git/countersign/runs"))).toBe(false);
  expect(rulesOf(await audit(world, "--head", "topic", "--files", "src/**"))).toEqual(["scope"]);
});

test("a changed expectation needs --changes-tests", async () => {
  const world = branched({}, { "test.sh": TEST.replace("42", "41") });
  const { exitCode, stdout } = await world.cli("audit", "--base", "main", "--gate", "sh test.sh");
  expect([exitCode, stdout]).toEqual([
    1,
    expect.stringMatching(/deny \[test-integrity\][^]*Refused[^]*--changes-tests/),
  ]);
  expect(await audit(world, "--changes-tests")).toMatchObject({ exit: 0 });
});

test("the base's policies judge, and their findings become SARIF", async () => {
  const config = { "countersign.config.yaml": "policies: [./policy.mjs]\n", "policy.mjs": POLICY };
  const world = branched(config, { "countersign.config.yaml": "{}\n", "a b.txt": "\nTODO\n" });
  expect(rulesOf(await audit(world, "--sarif", "../out/audit.sarif"))).toEqual(["scope", "no-todo"]);
  const { version, runs } = JSON.parse(fs.readFileSync(path.join(world.out, "audit.sarif"), "utf8"));
  expect([version, runs[0].tool.driver.rules[1].id]).toEqual(["2.1.0", "no-todo"]);
  expect(runs[0].results[1]).toMatchObject({
    ...{ ruleId: "no-todo", ruleIndex: 1, level: "error", message: { text: "Finish \\[it\\]." } },
    locations: [{ physicalLocation: { artifactLocation: { uri: "a%20b.txt" }, region: { startLine: 2 } } }],
  });
});

test("bad input exits 2 and names its cause", async () => {
  const world = branched({ "countersign.config.yaml": "rulez: {}\n" }, { answer: "42\n" });
  expect(await audit(world, "--head", "nope")).toMatchObject({
    exit: 2,
    stderr: expect.stringContaining("--head nope is no commit"),
  });
  expect(await audit(world)).toMatchObject({
    exit: 2,
    stderr: expect.stringContaining("main:countersign.config.yaml:1"),
  });
});
