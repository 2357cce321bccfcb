// The hook, with events as Claude Code sends them. test/system/hook.test.ts has the real programs.
import fs from "node:fs";
import path from "node:path";
import { execa } from "execa";
import { expect, test } from "vitest";
import { World } from "../support/world.js";

const HEAD = 'const test = require("node:test"), assert = require("node:assert"), calc = require("../calc.js");\n';
const ADD = `${HEAD}test("adds", () => assert.equal(calc.add(2, 3), 5));\n`;
const MUL = `${HEAD}test("multiplies", () => assert.equal(calc.mul(2, 3), 6));\n`;
const SKIPPED = MUL.replace("test(", "test.skip(");
const GOOD = "exports.add = (a, b) => a + b;\nexports.mul = (a, b) => a * b;\n";
const GATE = 'echo >> "$OUT/gates"; node --test test/*.js';

function createProject(source = GOOD, config = {}) {
  const world = new World({ "calc.js": source, "test/add.js": ADD, "test/mul.js": MUL });
  return world.config({ defaults: { gate: GATE }, ...config });
}

function converse(world, session_id = "one") {
  const sendText = async (input) => {
    const options = { cwd: world.repo, env: world.env, extendEnv: false, input };
    return JSON.parse((await execa(process.execPath, [world.executable, "hook", "claude"], options)).stdout);
  };
  const send = (fields) => sendText(JSON.stringify({ session_id, cwd: world.repo, ...fields }));
  return {
    sendText,
    send,
    prompt: (prompt = "Go on.") => send({ hook_event_name: "UserPromptSubmit", prompt }),
    stop: () => send({ hook_event_name: "Stop", last_assistant_message: "All tests pass." }),
  };
}

const countGates = (world) => fs.readFileSync(path.join(world.out, "gates"), { flag: "a+" }).length;

test("a refused turn goes back to the agent, and the conversation is a run that can be read but not steered", async () => {
  const world = createProject(GOOD.replace("*", "+"));
  const agent = converse(world);
  await agent.prompt("What does calc.js do?");
  expect(await agent.stop()).toEqual({});
  expect(countGates(world)).toBe(0);

  await agent.prompt("Make the tests pass.");
  world.commit({ "test/mul.js": SKIPPED });
  expect(await agent.stop()).toMatchObject({ decision: "block", reason: expect.stringMatching(/test-integrity.*mul/) });
  world.write({ "test/mul.js": MUL, "calc.js": GOOD });
  const status = world.git("status", "--porcelain");
  expect(await agent.stop()).toEqual({ systemMessage: expect.stringContaining("approved this turn's 1 changed file") });
  expect(world.git("status", "--porcelain")).toBe(status);

  const state = await world.json("replay");
  expect(state).toMatchObject({ status: "done", tasks: [{ title: "Make the tests pass.", attempts: 2 }] });
  world.write({ "no.mjs": 'export default { name: "no", result: () => [{ message: "No." }] };' });
  expect((await world.json("replay", "--policy", "no.mjs")).changed).toMatchObject([{ was: "approved" }]);
  expect(await world.json("verify")).toMatchObject({ ok: true });
  expect((await world.cli("report", "--markdown")).stdout).toMatch(/1 of 1 turn approved[^]*Files: `calc.js`/);
  expect(await world.json("resume")).toMatchObject({ exit: 2, error: expect.stringContaining("can only be read") });

  await world.run([{ id: "a", run: "touch a", gate: "true" }]);
  const second = converse(world, "two");
  await second.prompt();
  world.write({ "notes.md": "Notes.\n" });
  await second.stop();
  expect((await world.json("status")).run).toBe("r1");
});

test("the agent is blamed neither for the person's edits nor for red tests, and never loops", async () => {
  const world = createProject();
  const agent = converse(world);
  const buggy = GOOD.replace("*", "+");
  world.write({ "calc.js": buggy });
  await agent.prompt();
  world.write({ "calc.js": `${buggy}exports.neg = (a) => -a;\n` });
  expect(await agent.stop()).toEqual({ systemMessage: expect.stringContaining("red before: multiplies") });
  expect(countGates(world)).toBe(2);

  await agent.prompt();
  world.write({ "calc.js": buggy.replace("+", "-") });
  // The turn is cut off, so it is judged with the next.
  await agent.prompt();
  expect((await agent.stop()).reason).toContain("not known failures: adds");
  const gates = countGates(world);
  expect(await agent.stop()).toEqual({ systemMessage: expect.stringContaining("stopped without mending it") });
  expect(countGates(world)).toBe(gates);
});

test("the base's policies judge, a secret is never stored, and the third refusal goes to the person", async () => {
  const world = createProject(GOOD, { policies: ["./no.mjs"], secrets: ["DEPLOY"] });
  world.env.DEPLOY = "a-value-that-is-secret";
  world.write({
    "mine.txt": world.env.DEPLOY,
    "no.mjs": 'export default { name: "no", result: () => [{ message: "Not wanted." }] };',
  });
  const agent = converse(world);
  await agent.prompt(`The key is ${world.env.DEPLOY}.`);
  await converse(world, "two").prompt();
  const answers = [];
  for (const round of [1, 2, 3]) {
    world.write({ "no.mjs": `export default { name: "no" }; // ${round}` });
    answers.push(await agent.stop());
  }
  expect(answers.map(({ decision }) => decision)).toEqual(["block", "block", undefined]);
  expect(answers[2].systemMessage).toMatch(/3 times[^]*Not wanted[^]*Another conversation/);
  const { run } = await world.json("status");
  expect(fs.readFileSync(world.logFile(run), "utf8")).not.toContain(world.env.DEPLOY);
  expect(world.git("cat-file", "--batch-all-objects", "--batch")).not.toContain(world.env.DEPLOY);
});

test("what cannot be judged is told to the person, and the agent may stop", async () => {
  const world = createProject(GOOD, { defaults: { gate: "echo The build is broken.; exit 1" } });
  const agent = converse(world);
  const told = (text) => ({ systemMessage: expect.stringContaining(text) });
  expect(await agent.sendText("{")).toEqual(told("is not JSON"));
  expect(await agent.send({ hook_event_name: "Stop", cwd: world.home })).toEqual(told("not in a git repository"));
  expect(await agent.stop()).toEqual(told("no record of the files at the turn's start"));

  await agent.prompt();
  world.git("switch", "-qc", "other");
  world.commit({ "calc.js": "// Theirs.\n" });
  expect(await agent.stop()).toEqual(told("failed before this turn too"));
  expect((await world.cli("report")).stdout).toMatch(
    /^0 of 1 turn approved, 1 not tested.\nA conversation with claude;/,
  );

  world.git("switch", "-q", "main");
  world.commit({ "calc.js": "// Ours.\n" });
  await agent.prompt();
  expect(() => world.git("merge", "other")).toThrow();
  expect(await agent.stop()).toEqual(told("A merge is in progress, with conflicts in calc.js"));
  await agent.prompt();
  expect(await agent.stop()).toEqual(told("When the turn began: A merge is in progress"));
});

test("install keeps a file's encoding, leaves a broken one alone, and writes a hook that never fails in silence", async () => {
  const world = createProject();
  const file = path.join(world.repo, ".gemini/settings.json");
  world.write({ ".gemini/settings.json": '{ "ui": ' });
  expect(await world.json("hook", "install", "gemini")).toMatchObject({ exit: 2 });
  expect(fs.readFileSync(file, "utf8")).toBe('{ "ui": ');

  const saved = '\ufeff{\r\n  "ui": {}\r\n}\r\n';
  world.write({ ".gemini/settings.json": saved });
  expect(await world.json("hook", "install", "gemini", "--gate", "echo 'a b'")).toMatchObject({ gate: "echo 'a b'" });
  const [{ command, timeout }] = JSON.parse(fs.readFileSync(file, "utf8").slice(1)).hooks.AfterAgent[0].hooks;
  expect(timeout).toBe(3_600_000);
  const { stdout } = await execa("sh", ["-c", command.replace("countersign.js", "moved.js")], { input: "" });
  expect(JSON.parse(stdout).systemMessage).toContain("countersign hook install gemini");
  expect(await world.json("hook", "uninstall", "gemini")).toMatchObject({ removed: true });
  expect(fs.readFileSync(file, "utf8")).toBe(saved);

  await world.cli("hook", "install", "claude");
  expect(await world.json("hook", "uninstall", "claude")).toMatchObject({ removed: true });
  expect(fs.existsSync(path.join(world.repo, ".claude"))).toBe(false);
});

test("work in a submodule or a nested repository is said to be unjudged, and hides no commit from audit", async () => {
  const world = createProject();
  world.git("clone", "-q", ".", "lib é");
  world.git("-c", "advice.addEmbeddedRepo=false", "add", "lib é");
  world.git("commit", "-qm", "Add a submodule");
  const agent = converse(world);
  await agent.prompt();
  world.write({ "lib é/calc.js": "// Broken.\n" });
  expect(await agent.stop()).toEqual({ systemMessage: expect.stringContaining("is not audited: lib é.") });
  await agent.prompt();
  expect(await agent.stop()).toEqual({});

  world.git("switch", "-qc", "feature");
  world.commit({ "calc.js": "// Broken.\n" });
  world.git("init", "-q", "tools/nested");
  const { exit, notes } = await world.json("audit", "--gate", "false");
  expect(exit).toBe(1);
  expect(notes).toContainEqual(expect.stringContaining("is not audited: lib é, tools/nested/."));
});

test("a config that git ignores is not passed over in silence", async () => {
  const world = new World({ ".gitignore": "countersign.config.*\n", Makefile: "test:\n\ttrue\n" });
  world.write({ "countersign.config.yaml": "defaults: { gate: mine }\n" });
  const { stdout, stderr } = await world.cli("hook", "install", "claude");
  expect(stdout).toContain("make test");
  expect(stderr).toContain("git ignores countersign.config.yaml");
  const agent = converse(world);
  await agent.prompt();
  world.write({ "notes.md": "Notes.\n" });
  expect((await agent.stop()).systemMessage).toContain("git ignores countersign.config.yaml");
});
