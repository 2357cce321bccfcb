import fs from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import { World, until, writeFiles } from "../support/world.js";

const task = (gate, run = "echo a > a.txt") => [{ id: "a", run, gate, attempts: 1 }];
const runsIn = (items) =>
  Object.fromEntries(items.filter(({ kind }) => kind === "run").map(({ name, reason }) => [name, reason]));

test("clean shows what it will remove, and removes unlanded work only when told to (I8)", async () => {
  const world = new World();
  for (const [id, gate] of Object.entries({ failed: "false", unmerged: "true", merged: "test -f a.txt" }))
    await world.plan(task(gate, `echo ${id} > a.txt`)).cli("run", "plan.yaml", "--id", id);
  world.git("merge", "-q", "countersign/merged");

  const preview = await world.json("clean", "--dry-run", "--older-than", "0");
  expect(Object.keys(runsIn(preview.removed))).toEqual(["merged"]);
  expect(runsIn(preview.kept)).toEqual({
    failed: "it keeps work that did not land: refs/countersign/failed/a/1",
    unmerged: "countersign/unmerged is not merged",
  });
  expect(preview.removed.every((item) => fs.existsSync(item.path))).toBe(true);

  const { stdout } = await world.cli("clean");
  expect(stdout).toMatch(/^remove +checkout executor-0 .*^keep +run merged .* it is recent.*^Freed /ms);
  expect(preview.removed.filter((item) => fs.existsSync(item.path)).map(({ name }) => name)).toEqual(["merged"]);

  await world.cli("clean", "--older-than", "0");
  expect(world.git("show", "refs/countersign/failed/a/1:a.txt")).toBe("failed");
  await world.cli("clean", "--older-than", "0", "--force");
  expect(world.git("for-each-ref", "--format=%(refname)")).toBe("refs/heads/countersign/unmerged\nrefs/heads/main");
  expect(fs.readdirSync(path.join(world.repo, ".git/countersign/runs"))).toEqual([]);
});

test("clean leaves a live run alone, even with --force, and a checkout with unsaved work", async () => {
  const world = new World().plan(task("true", 'touch a.txt "$OUT/up"; sleep 300'));
  const child = world.cli("run", "plan.yaml", "--id", "r1");
  await until(() => fs.existsSync(path.join(world.out, "up")));
  expect(await world.json("clean", "--older-than", "0", "--force")).toMatchObject({ exit: 0, removed: [] });
  child.kill("SIGKILL");
  await child;
  expect((await world.json("clean", "--older-than", "0")).kept).toMatchObject([
    { name: "executor-0", reason: "it holds unsaved work of the run r1" },
    { name: "r1", reason: "it is not finished" },
  ]);
});

test("doctor says how to mend each thing that would stop a run", async () => {
  const world = new World();
  const bin = path.join(world.folder, "bin");
  // Stand-ins: a bubblewrap that the kernel refuses, an old server, and an agent that only knows its version.
  const scripts = {
    bwrap: "echo No permissions >&2; exit 1",
    "nats-server": "echo nats-server: v2.7.4",
    agent: "echo 1.2.3",
  };
  for (const [name, text] of Object.entries(scripts)) {
    writeFiles(bin, { [name]: `#!/bin/sh\n${text}\n` });
    fs.chmodSync(path.join(bin, name), 0o755);
  }
  world.env.PATH = `${bin}:${world.env.PATH}`;
  world.config({ agents: { claude: { command: [`${bin}/agent`] } } });
  const byName = ({ checks }) => Object.fromEntries(checks.map((check) => [check.name, check]));
  const mild = await world.json("doctor");
  expect(mild).toMatchObject({ exit: 0, ok: true });
  expect(byName(mild)).toMatchObject({
    git: { status: "ok" },
    sandbox: { status: "warning", message: expect.stringContaining("No permissions") },
    "nats-server": { status: "warning", cure: expect.stringContaining("2.9") },
    "agent claude": {
      status: "warning",
      message: expect.stringContaining("1.2.3"),
      cure: expect.stringContaining("Log in"),
    },
  });

  writeFiles(world.home, { ".claude/settings.json": '{ "apiKeyHelper": "pass show key" }' });
  world.write({
    ".claude/settings.json": '{ "permissions": { "allow": ["Bash"], "deny": ["Read(.env)"] }, "hooks": {} }',
    ".codex/config.toml": "model = ",
  });
  const { exitCode, stdout } = await world.config({ sandbox: "required", reviewer: "codex" }).cli("doctor");
  expect(exitCode).toBe(1);
  expect(stdout).toMatch(
    /^problem +sandbox.*^problem +agent codex.*npm install -g @openai\/codex.*^ok +agent claude.*3 problems/ms,
  );
  expect(stdout).toContain(".claude/settings.json (honoured: permissions.deny; ignored: permissions.allow, hooks)");
  expect(stdout).toMatch(/^problem +agent codex's settings.*config\.toml cannot be read/m);
});

test("where bubblewrap does not work, auto warns once and records it, and required refuses", async () => {
  const world = new World();
  writeFiles(world.folder, { "bin/bwrap": "#!/bin/sh\necho No permissions >&2; exit 1\n" });
  fs.chmodSync(path.join(world.folder, "bin/bwrap"), 0o755);
  world.env.PATH = `${world.folder}/bin:${world.env.PATH}`;
  expect(await world.config({ sandbox: "required" }).run(task("true"))).toMatchObject({
    exit: 4,
    error: expect.stringContaining("requires a sandbox"),
  });
  expect(world.events()).toEqual([]);

  const child = world
    .config({ sandbox: "auto" })
    .plan(task('! mkdir "$OUT/up" || sleep 300'))
    .cli("run", "plan.yaml", "--id", "r1");
  await until(() => fs.existsSync(path.join(world.out, "up")));
  child.kill();
  expect((await child).stderr.match(/there is no sandbox/g)).toHaveLength(1);
  expect(await world.json("resume")).toMatchObject({ exit: 0 });
  expect(world.events("run.resumed")[0].data.unsandboxed).toContain("No permissions");
  expect(world.events("run.started")[0].data.settings.unsandboxed).toContain("No permissions");
});
