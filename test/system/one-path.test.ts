// In the sandbox, every checkout is seen at the path of the user's own (I14).
import fs from "node:fs";
import path from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { requireProgram } from "../support/programs.js";
import { World, writeFiles } from "../support/world.js";

function createWorld(files = {}) {
  requireProgram("bwrap", "Install it with: apt-get install bubblewrap");
  return new World({ "a.txt": "old\n", ...files }).config({ sandbox: "required" });
}

const LANDED = { exit: 0, tasks: [{ status: "done", findings: [] }] };
const listLanded = (world) => world.git("diff", "--name-only", "main", "countersign/r1");

/** Each way to reach a repository. It returns the path that processes must see. */
const LAYOUTS = {
  "a plain repository": (world) => world.repo,
  "a linked worktree": (world) => {
    const folder = path.join(world.folder, "other tree");
    world.git("worktree", "add", "-qb", "other", folder);
    return (world.repo = folder);
  },
  "a repository in the home folder, reached through a link": (world) => {
    const folder = path.join(world.home, "project");
    fs.renameSync(world.repo, folder);
    fs.symlinkSync(folder, world.repo);
    return folder;
  },
  "a repository that holds the cache folder": (world) => {
    world.commit({ ".gitignore": ".cache\n" });
    world.env.XDG_CACHE_HOME = path.join(world.repo, ".cache");
    return world.repo;
  },
};

test.each(Object.keys(LAYOUTS))("setup, a task and its gate see the user's own path in %s (I14)", async (layout) => {
  const world = createWorld();
  const root = LAYOUTS[layout](world);
  world.config({}).write({ "a.txt": "the user's\n" });
  writeFiles(path.dirname(root), { "sibling/b.txt": "near\n" });
  const here = `test "$(pwd -P)" = "${root}"; grep near ../sibling/b.txt; git show HEAD:a.txt`;
  const [run, gate] = [`${here}; echo new > "${root}/a.txt"`, `${here}; grep new "${world.repo}/a.txt"`];
  const result = await world.run({ setup: `${here}; grep -v user a.txt`, tasks: [{ id: "a", run, gate }] });
  expect(result, result.stderr).toMatchObject(LANDED);
  expect(fs.readFileSync(path.join(root, "a.txt"), "utf8")).toBe("the user's\n");
});

test("a repository that lies directly in /tmp sees the sibling that it names, and no other", async () => {
  const [repo, sibling, other] = ["repo", "sibling", "other"].map((name) =>
    fs.mkdtempSync(`/tmp/countersign-${name}-`),
  );
  onTestFinished(() => [repo, sibling, other].forEach((folder) => fs.rmSync(folder, { recursive: true })));
  writeFiles(sibling, { "b.txt": "near\n" });
  const world = createWorld({ "dependency.txt": `../${path.basename(sibling)}/b.txt\n` });
  fs.cpSync(world.repo, repo, { recursive: true });
  world.repo = repo;
  const gate = `grep near "$(cat dependency.txt)"; test ! -e ${other}`;
  expect(await world.run([{ id: "a", run: "echo new > a.txt", gate }])).toMatchObject(LANDED);
});

test("a repository that is the home folder does not cover the user's tools", async () => {
  const world = createWorld();
  fs.renameSync(path.join(world.home, ".gitconfig"), path.join(world.repo, ".gitconfig"));
  world.env.HOME = world.repo;
  const gate = "grep Test ~/.gitconfig; git show HEAD:a.txt | grep new";
  expect(await world.run([{ id: "a", run: "echo new > a.txt", gate }])).toMatchObject(LANDED);
});

test("untracked files that the plan names are readable and do not land, and a deleted file stays deleted", async () => {
  const world = createWorld({ "data/.gitkeep": "" });
  const { repo } = world;
  world.write({ "data/my rows": "1", "data/input": "2", "by-variable": "3", unnamed: "4" });
  world.write({ "checks/run.sh": ". checks/part.sh", "checks/part.sh": "test ! -e a.txt" });
  world.env.ROWS = `${repo}/by-variable`;
  const read = `cat "${repo}/data/my rows" data/input "$ROWS"; test ! -e unnamed`;
  const task = {
    id: "a",
    inputs: ["data/input"],
    run: `${read}; test ! -e checks; rm a.txt`,
    gate: `${read}; test ! -e ${repo}/a.txt`,
    hidden_gate: `bash ${repo}/checks/run.sh`,
  };
  expect(await world.run([task])).toMatchObject(LANDED);
  expect(listLanded(world)).toBe("a.txt");
});

test("a gate that misses an ignored file by its absolute path is told of link, which cures it", async () => {
  const world = createWorld({ ".gitignore": "data\n" });
  world.commit({ "check.sh": `test -f ${world.repo}/data/rows\n` });
  world.write({ "data/rows": "1" });
  const tasks = [{ id: "a", run: "echo new > a.txt", gate: "bash check.sh", attempts: 1 }];
  expect(JSON.stringify(await world.run(tasks))).toMatch(/could not see data\/rows.*`link`/);
  expect(await world.config({ link: ["data"] }).json("run", "plan.yaml", "--new")).toMatchObject(LANDED);
});

test("an agent that lives in the user's checkout starts, and its absolute paths count as the checkout's", async () => {
  const world = createWorld();
  world.write({
    "a.txt": "the user's\n",
    "lines.mjs": `import readline from "node:readline";
const input = readline.createInterface({ input: process.stdin })[Symbol.asyncIterator]();
export const read = async () => JSON.parse((await input.next()).value);
export const say = (message) => console.log(JSON.stringify(message));`,
    // A scripted agent.
    "agent.mjs": `import fs from "node:fs";
import { read, say } from "./lines.mjs";
const root = process.cwd();
const actions = [{ tool: "Write", file_path: root + "/a.txt" }, { tool: "Bash", parameters: "rm -rf " + root + "/build" }];
if ((await read()).phase === "propose") say({ type: "proposal", proposed_actions: actions });
else {
  for (const action of actions) say({ type: "action", ...action }), await read();
  const beside = (name) => fs.readFileSync(new URL(name, import.meta.url), "utf8");
  let plan = "";
  try { plan = beside("plan.yaml"); } catch {}
  fs.writeFileSync(root + "/a.txt", "saw " + beside("a.txt") + plan);
  say({ type: "report", status: "PASS", summary: "Done.", files_modified: [root + "/a.txt"], validation: { command: "true", output: "ok" } });
}`,
  });
  world.config({ agents: { mine: { harness: "jsonl", command: ["node", "./agent.mjs"] } } });
  expect(await world.run([{ id: "a", files: ["a.txt"], gate: "true" }])).toMatchObject(LANDED);
  expect([listLanded(world), world.landed("a.txt")]).toEqual(["a.txt", "saw old"]);
});

test("git reads a submodule's history in the sandbox", async () => {
  const [world, library] = [createWorld(), new World({ "lib.txt": "library\n" })];
  world.git("-c", "protocol.file.allow=always", "submodule", "add", "-q", library.repo, "lib");
  world.git("commit", "-qm", "Add the library");
  const gate = "git -C lib show HEAD:lib.txt | grep library";
  expect(await world.run([{ id: "a", run: `${gate} > a.txt`, gate }])).toMatchObject(LANDED);
});

test("Docker is given the checkout's real path, also by a script that the gate calls", async () => {
  const world = createWorld({
    "sub/check.sh": 'cd sub && ROOT=$PWD docker run -v "$PWD:/app" "-v$PWD:/b" "--mount=src=$PWD,dst=/c" "$1-sibling"',
  });
  // This stand-in for the client prints what the engine would get.
  const programs = path.join(world.folder, "programs");
  writeFiles(programs, { docker: '#!/bin/sh\necho "$* $ROOT $(pwd -P)"\n' });
  fs.chmodSync(path.join(programs, "docker"), 0o755);
  world.env.PATH = `${programs}:${world.env.PATH}`;
  const real = "$COUNTERSIGN_CHECKOUT/sub";
  const expected = `run -v ${real}:/app -v${real}:/b --mount=src=${real},dst=/c $PWD-sibling ${real} ${real}`;
  const gate = `diff <(bash sub/check.sh "$PWD") <(echo "${expected}")`;
  expect(await world.run([{ id: "a", run: `${gate} && echo new > a.txt`, gate }])).toMatchObject(LANDED);
});
