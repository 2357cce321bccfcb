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

test("--config judges in place of the base's config, with its policies, copy and link", async () => {
  const base = { "countersign.config.yaml": "rulez: {}\n", ".gitignore": "copied\nlinked\n" };
  const world = branched(base, { answer: "42\n", "notes.txt": "\nTODO\n" });
  for (const name of ["copied", "linked"]) fs.writeFileSync(path.join(world.repo, name), "here\n");
  const config = {
    policies: ["./policy.mjs"],
    copy: [path.join(world.repo, "copied")],
    link: [path.join(world.repo, "linked"), path.join(world.repo, "absent")],
    defaults: { gate: "cat copied linked && sh test.sh" },
  };
  fs.writeFileSync(path.join(world.out, "policy.mjs"), POLICY);
  fs.writeFileSync(path.join(world.out, "other.json"), JSON.stringify(config));

  const flags = ["audit", "--base", "main", "--config", "../out/other.json"];
  expect(rulesOf(await world.json(...flags))).toEqual(["no-todo"]);
  world.commit({ "notes.txt": "Done.\n" });
  const { stdout, stderr } = await world.cli(...flags, "--json");
  const verdict = JSON.parse(stdout);
  expect(verdict.status).toBe("approved");
  expect(verdict.evidence[0]).toMatchObject({ exit: 0, output: expect.stringContaining("here\nhere") });
  expect(stderr).toContain("absent, which does not exist");
  expect(await audit(world, "--config", "nope.yaml")).toMatchObject({
    exit: 2,
    stderr: expect.stringContaining("nope.yaml"),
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
