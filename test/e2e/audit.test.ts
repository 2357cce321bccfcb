import fs from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import { ROOT } from "../support/programs.js";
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

test("with no flags it judges the uncommitted work, else the branch, and says what it chose (I9)", async () => {
  const world = branched({ Makefile: "test:\n\tsh test.sh\n" }, { answer: "42\n" });
  fs.writeFileSync(path.join(world.repo, "staged.txt"), "a\n");
  world.git("add", "staged.txt");
  fs.writeFileSync(path.join(world.repo, "new.txt"), "b\n");
  fs.writeFileSync(path.join(world.repo, "answer"), "43\n");
  const index = fs.readFileSync(path.join(world.repo, ".git/index"));
  const dirty = await world.json("audit", "--gate", "sh test.sh");
  expect(dirty).toMatchObject({ exit: 1, uncommitted: true, paths: ["answer", "new.txt", "staged.txt"] });
  expect(rulesOf(dirty)).toEqual(["gate"]);

  const committed = await world.cli("audit", "--base", "main", "--gate", "sh test.sh");
  expect(committed.stdout).toContain("Approved: 1 file changed");
  expect(committed.stderr).toMatch(/left out: .*new\.txt.*--uncommitted/);
  expect(fs.readFileSync(path.join(world.repo, ".git/index"))).toEqual(index);

  world.git("stash", "-u");
  const { stderr } = await world.cli("audit");
  expect(stderr).toMatch(/auditing HEAD against main[^]*gate: make test \(found in the project's files/);
});

test("an audit that a node:test test starts still runs a node:test gate", async () => {
  const world = branched({ "a.test.js": 'require("./a.js");\n', "a.js": "" }, { "a.js": "throw 1;\n" });
  world.env.NODE_TEST_CONTEXT = "child-v8";
  expect(rulesOf(await world.json("audit", "--base", "main", "--gate", "node --test"))).toEqual(["gate"]);
});

test("the hook's settings file does not hide a branch from an audit with no flags", async () => {
  const world = branched({}, { answer: "43\n" });
  await world.cli("hook", "install", "codex", "--gate", "sh test.sh");
  expect(await world.json("audit", "--gate", "sh test.sh")).toMatchObject({ exit: 1, paths: ["answer"] });
});

test("the documented pre-commit hook judges what the commit would hold", () => {
  const world = branched({ "countersign.config.yaml": "defaults: { gate: sh test.sh }\n" }, { "notes.txt": "a\n" });
  const [script] = /(?<=```sh\n)#![^`]*/.exec(fs.readFileSync(path.join(ROOT, "docs/guides/audit.md"), "utf8"));
  fs.writeFileSync(path.join(world.repo, ".git/hooks/pre-commit"), script, { mode: 0o755 });
  const launcher = `#!/bin/sh\nexec node "${world.executable}" "$@"\n`;
  fs.writeFileSync(path.join(world.out, "countersign"), launcher, { mode: 0o755 });
  world.env.PATH += `:${world.out}`;
  world.write({ answer: "42\n" });
  expect(() => world.commit({ "notes.txt": "b\n" })).toThrow(/deny \[gate\][^]*1 file changed in the index/);
  world.git("commit", "-qam", "Mend the answer");
  expect([world.git("show", "HEAD:answer"), world.git("status", "--porcelain")]).toEqual(["42", ""]);
});

test("--each judges every first-parent commit alone, and counts them by rule", async () => {
  const world = branched({}, { answer: "42\n" });
  world.commit({ answer: "43\n" });
  world.git("commit", "--allow-empty", "-qm", "Change nothing");
  const { exitCode, stdout, stderr } = await world.cli("audit", "--each", "--gate", "sh test.sh");
  expect(exitCode).toBe(1);
  expect(stderr).toMatch(
    /\[1\/3\] \w+ approved.*\n\[2\/3\] \w+ refused \(gate\).*\n\[3\/3\] \w+ approved: Change nothing/,
  );
  expect(stdout).toMatch(/gate +1 +0 +0[^]*3 commits: 2 approved, 1 refused/);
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
  expect((await audit(world, "--each", "--uncommitted")).stderr).toContain("--each does not go with --uncommitted");
  fs.writeFileSync(path.join(world.out, "empty.json"), "{}");
  const withEmptyConfig = (...flags) => world.json("audit", "--config", "../out/empty.json", ...flags);
  expect(await withEmptyConfig()).toMatchObject({ exit: 2, stderr: expect.stringContaining("There is no gate") });
  fs.writeFileSync(path.join(world.repo, ".git/MERGE_HEAD"), world.git("rev-parse", "main"));
  expect((await withEmptyConfig("--uncommitted")).stderr).toContain("A merge is in progress");
});
