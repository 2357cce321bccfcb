// The hook over several turns, in projects with a setup, policies or red tests.
import fs from "node:fs";
import path from "node:path";
import { execa } from "execa";
import { expect, test } from "vitest";
import { World } from "../support/world.js";

/** Writes the files between a prompt and a stop, and returns what the person is told. */
async function takeTurn(world, files) {
  const send = async (hook_event_name) => {
    const input = JSON.stringify({ session_id: "one", cwd: world.repo, hook_event_name });
    const options = { cwd: world.repo, env: world.env, extendEnv: false, input };
    return JSON.parse((await execa(process.execPath, [world.executable, "hook", "claude"], options)).stdout);
  };
  await send("UserPromptSubmit");
  world.write(files);
  return (await send("Stop")).systemMessage;
}

const readLines = (world, name) => fs.readFileSync(path.join(world.out, name), "utf8").split("\n").slice(0, -1);

test("reading the config leaves the installed packages in the checkout", async () => {
  const gate = `node -p 'fs.statSync("node_modules/a").ctimeMs' >> "$OUT/times"`;
  const world = new World({ ".gitignore": "node_modules\n" });
  world.config({ setup: "mkdir node_modules && echo a > node_modules/a", defaults: { gate } });
  for (const text of ["a", "b"]) expect(await takeTurn(world, { "notes.md": text })).toContain("approved");
  expect(new Set(readLines(world, "times")).size).toBe(1);
});

test("a policy that is a package gets the setup that the project's files show, once", async () => {
  const manifest = JSON.stringify({ scripts: { test: "true" }, devDependencies: { no: "1" } });
  const world = new World({ ".gitignore": "node_modules\n", "package.json": manifest, "package-lock.json": "{}" });
  const policy = 'export default { name: "no", result: () => [{ message: "No.", severity: "warn" }] };';
  const npm = `#!/bin/sh\necho >> "$OUT/installs"; mkdir -p node_modules/no; echo '${policy}' > node_modules/no/index.js\n`;
  fs.writeFileSync(path.join(world.out, "npm"), npm, { mode: 0o755 });
  world.env.PATH = `${world.out}:${world.env.PATH}`;
  world.config({ policies: ["no"], defaults: { gate: "true" } });
  for (const text of ["a", "b"]) expect(await takeTurn(world, { "notes.md": text })).toContain("[no] No.");
  expect(readLines(world, "installs")).toHaveLength(1);
});

const TEST = `const test = require("node:test"), assert = require("node:assert"), one = require("./one.js");
test("is one", () => assert.equal(one, 1));\n`;

test("a test that was red before is not called flaky when the gate has to run again", async () => {
  const world = new World({ "one.js": "module.exports = 2;\n", "one.test.js": TEST });
  world.config({ defaults: { gate: "node --test", diagnostics: "true" } });
  expect(await takeTurn(world, { "notes.md": "a" })).toMatch(/but for tests that were red before: is one\.$/);
});

test("when the gate cannot judge, the person is told which tests the turn changed", async () => {
  const world = new World({ "one.js": "(((\n", "one.test.js": TEST });
  world.config({ defaults: { gate: "node one.js && node --test" } });
  const told = await takeTurn(world, { "one.test.js": TEST.replace(", 1)", ", 2)") });
  expect(told).toMatch(/is untested[^]*changed or removed: "is one" in one\.test\.js/);
});

test("a question for the person offers no approval, which a conversation cannot take", async () => {
  const world = new World({ "one.js": "module.exports = 1;\n", "one.test.js": TEST });
  world.config({ defaults: { gate: "node --test" } });
  const told = await takeTurn(world, {
    "one.js": "module.exports = 2;\n",
    "one.test.js": TEST.replace(", 1)", ", 2)"),
  });
  expect(told).toMatch(/leaves this to you[^]*now expects 2\. Was: 1\./);
});

test("a failure of an earlier turn whose cause is gone does not excuse what the agent breaks", async () => {
  const world = new World({ "one.js": "module.exports = 1;\n", "one.test.js": TEST });
  world.config({ defaults: { gate: 'test -f "$OUT/database" && node --test' } });
  expect(await takeTurn(world, { "notes.md": "a" })).toContain("could not test");
  fs.writeFileSync(path.join(world.out, "database"), "");
  expect(await takeTurn(world, { "one.js": "module.exports = 2;\n" })).toContain("sent the agent back");
});
