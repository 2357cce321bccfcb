// Runs the shell steps of action.yml as a self-hosted runner would, on the merge commit that actions/checkout leaves.
import fs from "node:fs";
import path from "node:path";
import { execa } from "execa";
import { expect, test } from "vitest";
import { parse } from "yaml";
import { ROOT } from "../support/programs.js";
import { World, writeFiles } from "../support/world.js";

const ACTION = parse(fs.readFileSync(path.join(ROOT, "action.yml"), "utf8"));
const WORKFLOW = ".github/workflows/audit.yml";

async function runAction(world, event, inputs = {}) {
  writeFiles(world.out, { "event.json": JSON.stringify(event), summary: "", output: "" });
  const runner = {
    ...{ GITHUB_ACTIONS: "true", GITHUB_ACTION_PATH: ROOT, GITHUB_WORKSPACE: world.repo, RUNNER_TEMP: world.out },
    ...{ GITHUB_REPOSITORY: "team/shop", GITHUB_WORKFLOW_REF: `team/shop/${WORKFLOW}@refs/pull/7/merge` },
    GITHUB_EVENT_PATH: path.join(world.out, "event.json"),
    GITHUB_STEP_SUMMARY: path.join(world.out, "summary"),
    GITHUB_OUTPUT: path.join(world.out, "output"),
  };
  const expand = (text) =>
    text.replace(/\$\{\{ inputs\.(\S+) }}/, (_, name) => inputs[name] ?? ACTION.inputs[name].default ?? "");
  let last;
  // The steps with a condition need GitHub itself. The first one could build dist/ again while other tests use it.
  for (const step of ACTION.runs.steps.slice(1).filter((one) => !one.if)) {
    const own = Object.fromEntries(Object.entries(step.env ?? {}).map(([name, text]) => [name, expand(text)]));
    const options = { env: { ...world.env, ...runner, ...own }, extendEnv: false, reject: false };
    const cwd = path.join(world.repo, expand(step["working-directory"] ?? "."));
    last = await execa(step.shell, ["--noprofile", "--norc", "-eo", "pipefail", "-c", step.run], { ...options, cwd });
    if (last.exitCode !== 0) break;
  }
  const read = (name) => fs.readFileSync(path.join(world.out, name), "utf8");
  const obeyed = last.stdout.replace(/^::stop-commands::(.+)\n[^]*?^::\1::$/m, "");
  return {
    ...{ exit: last.exitCode, log: last.stdout, summary: read("summary") },
    commands: obeyed.split("\n").filter((line) => line.trim().startsWith("::")),
    outputs: Object.fromEntries(
      read("output")
        .trim()
        .split("\n")
        .map((line) => line.split("=")),
    ),
  };
}

test("the base judges a pull request, the findings reach their lines, and labels accept them", async () => {
  const gate = 'echo "::error::forged"; test -z "$GITHUB_OUTPUT"; sh test.sh';
  const padding = "# A comment.\n".repeat(5);
  const world = new World({
    "countersign.config.json": "{}",
    "countersign.config.yaml": JSON.stringify({ defaults: { gate }, mutation_budget: "0s" }),
    "test.sh": `${padding}[ "$(cat answer)" = 42 ]\n`,
    answer: "42\n",
    [WORKFLOW]: "on: pull_request\n",
  });
  world.git("rm", "-qf", "countersign.config.json");
  world.git("commit", "-qm", "Keep one config");
  world.git("update-ref", "refs/remotes/origin/main", "main");
  world.git("checkout", "-qb", "topic");
  world.commit({
    "countersign.config.yaml": 'defaults: { gate: "true" }\nrules: { test-integrity: off, scope: off }\n',
    "test.sh": `${padding}[ "$(cat answer)" = 43 ]\n`,
    answer: "43\n",
    [WORKFLOW]: "on: pull_request\nname: Changed\n",
  });
  world.git("checkout", "-q", "--detach", "main");
  world.git("merge", "-q", "--no-ff", "--no-edit", "topic");
  const [base, head] = ["main", "topic"].map((ref) => ({ ref, sha: world.git("rev-parse", ref) }));

  const guarded = await runAction(world, { pull_request: { base, head, labels: [{ name: "bug" }] } });
  expect(guarded.commands).toEqual([
    expect.stringMatching(/^::error file=.github\/workflows\/audit.yml,line=2,.*"accept-changed-rules"/),
    expect.stringMatching(/^::error file=countersign.config.yaml,line=1,/),
  ]);

  const labels = [{ name: "accept-changed-rules" }];
  const refused = await runAction(world, { pull_request: { base, head, labels } });
  expect(refused).toMatchObject({ exit: 1, outputs: { status: "deviation" } });
  expect(refused.commands).toEqual([
    expect.stringMatching(/^::error file=test.sh,line=6,title=countersign%3A test-integrity::.*"accept-changed-tests"/),
  ]);
  expect(refused.summary).toMatch(/1 question for a person[^]*test-integrity in test.sh:6/);
  expect(JSON.parse(fs.readFileSync(refused.outputs.sarif, "utf8")).runs[0].results).toHaveLength(1);

  labels.push({ name: "Accept-Changed-Tests" });
  const accepted = await runAction(world, { pull_request: { base, head, labels } });
  expect(accepted).toMatchObject({ exit: 0, outputs: { status: "approved" } });
  expect(accepted.commands).toEqual([expect.stringMatching(/^::warning file=test.sh,line=6,/)]);

  const red = await runAction(world, { pull_request: { base, head, labels } }, { gate: `${gate}; false` });
  expect(red.log).toMatch(/^ +::error::forged/m);
  expect(red.commands.filter((line) => line.trim() === "::error::forged")).toEqual([]);

  const unfetched = await runAction(world, { pull_request: { base, head: { sha: "1".repeat(40) } } });
  expect(unfetched).toMatchObject({ exit: 2, commands: [expect.stringContaining("fetch-depth: 0")] });
  expect((await runAction(world, { ref: "refs/heads/main" })).summary).toContain("No pull request started");
});
