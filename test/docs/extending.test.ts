// Follows the steps of the page "Extending" in a copy of the source, builds the copy, and uses each new member.
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { execa } from "execa";
import ts from "typescript";
import { afterAll, beforeAll, expect, test } from "vitest";
import { ROOT } from "../support/programs.js";
import { World, rulesOf, writeFiles } from "../support/world.js";

const page = fs.readFileSync(path.join(ROOT, "docs/internals/extending.md"), "utf8");
const steps = [...page.matchAll(/^(Write|Add it to) `(\S+)`.*:\n\n```ts\n([^]*?)^```/gm)].map(
  ([, verb, file, code]) => ({ verb, file, code }),
);
const copy = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), "countersign-extending-")));
const readCopy = (file) => fs.readFileSync(path.join(copy, file), "utf8");

const PHP_TESTS = `<?php
class SumTest {
  function testOne() { $this->assertSame(1, add(1, 0)); }
  function testTwo() { $this->assertSame(2, add(1, 1)); }
}
`;

/** Puts a step's import at the top of a file, and its entry at the end of the list that its comment names. */
function addToList(text, code) {
  const [, imports, list, entry] = /^([^]*)\/\/ In (\w+):\n([^]*)$/.exec(code);
  const untilEnd = new RegExp(String.raw`(const ${list}\b[^]*?),?\s*(?=[\]}];)`);
  expect(text).toMatch(untilEnd);
  return imports + text.replace(untilEnd, (_, start) => `${start},\n${entry}`);
}

function findTypeErrors(names) {
  const { options } = ts.convertCompilerOptionsFromJson(JSON.parse(readCopy("tsconfig.json")).compilerOptions, copy);
  const files = names.map((name) => path.join(copy, name));
  const program = ts.createProgram(files, options);
  return files
    .map((file) => program.getSourceFile(file))
    .flatMap((file) => [...program.getSyntacticDiagnostics(file), ...program.getSemanticDiagnostics(file)])
    .map(({ file, messageText }) => `${file.fileName}: ${ts.flattenDiagnosticMessageText(messageText, " ")}`);
}

function createWorld(files?) {
  return Object.assign(new World(files), { executable: path.join(copy, "dist/bin/countersign.js") });
}

beforeAll(async () => {
  for (const name of ["src", "machines", "services", "scripts", "package.json", "tsconfig.json"]) {
    fs.cpSync(path.join(ROOT, name), path.join(copy, name), { recursive: true });
  }
  fs.symlinkSync(path.join(ROOT, "node_modules"), path.join(copy, "node_modules"));
  for (const { verb, file, code } of steps) {
    writeFiles(copy, { [file]: verb === "Write" ? code : addToList(readCopy(file), code) });
  }
  await execa(process.execPath, ["scripts/build.js"], { cwd: copy });
});

afterAll(() => fs.rmSync(copy, { recursive: true, force: true }));

test("every code block on the page is a step, and the steps compile", () => {
  expect(steps).toHaveLength(page.match(/^```\w/gm).length);
  expect(findTypeErrors(steps.map(({ file }) => file))).toEqual([]);
});

test("an agent without a harness does not compile", () => {
  const file = "services/harnesses/registry-without-acme.ts";
  fs.copyFileSync(path.join(ROOT, "services/harnesses/registry.ts"), path.join(copy, file));
  expect(findTypeErrors([file])).toEqual([expect.stringContaining("Property 'acme' is missing")]);
});

test("the agent lands a task, with a scripted stand-in for its program", async () => {
  const world = createWorld();
  const report = { status: "PASS", summary: "Wrote it.", validation: { command: "grep right a.txt", output: "right" } };
  const script = `#!/bin/sh\ncat > "$OUT/prompt"\necho right > a.txt\necho '${JSON.stringify(report)}'\n`;
  fs.writeFileSync(path.join(world.out, "acme"), script, { mode: 0o755 });
  world.env.PATH += `:${world.out}`;
  const task = { id: "a", agent: "acme", objective: "Write right.", files: ["a.txt"], gate: "grep right a.txt" };
  const result = await world.run([task]);
  expect(result, result.stderr).toMatchObject({ exit: 0 });
  expect(world.landed("a.txt")).toBe("right");
  expect(fs.readFileSync(path.join(world.out, "prompt"), "utf8")).toContain("Write right.");
});

test("the plan format is read and run, and sync marks its tasks as done", async () => {
  const world = createWorld({ "todo.txt": "x Start the project\nWrite a.txt\n" }).agent(async ({ write, report }) => {
    await write("a.txt", "right\n");
    report();
  });
  world.config({ defaults: { gate: "test -f todo.txt", mode: "direct" } });
  expect(await world.json("plan", "todo.txt")).toMatchObject({ exit: 0, format: "todo-txt" });
  const result = await world.json("run", "todo.txt", "--id", "r1");
  expect(result, result.stderr).toMatchObject({ exit: 0 });
  await world.cli("sync");
  expect(fs.readFileSync(path.join(world.repo, "todo.txt"), "utf8")).toBe("x Start the project\nx Write a.txt\n");
});

test("the rule refuses a change, unless the config lowers it", async () => {
  const task = { id: "a", run: "echo '<<<<<<< ours' > a.txt", files: ["a.txt"], gate: "test -f a.txt", attempts: 1 };
  const { tasks } = await createWorld().run([task]);
  expect(rulesOf(tasks[0])).toEqual(["merge-markers"]);
  const lowered = createWorld().config({ rules: { "merge-markers": "warn" } });
  expect(await lowered.run([task])).toMatchObject({ exit: 0 });
});

test("the language shows that a test was deleted", async () => {
  const run = "grep -v Second sum_test.cc > kept && mv kept sum_test.cc";
  const task = { id: "a", run, gate: "test -f sum_test.cc", attempts: 1 };
  const tests = "TEST(Sum, First) { EXPECT_EQ(add(1, 0), 1); }\nTEST(Sum, Second) { EXPECT_EQ(add(1, 1), 2); }\n";
  const { tasks } = await createWorld({ "sum_test.cc": tests }).run([task]);
  expect(rulesOf(tasks[0])).toEqual(["test-integrity"]);
  expect(JSON.stringify(tasks[0].findings)).toContain("Second");
});

test.each([
  ["3 runs, 4 assertions, 0 failures", []],
  ["0 runs, 0 assertions, 0 failures", ["test-integrity"]],
])("the runner reads a gate whose summary becomes: %s", async (summary, rules) => {
  const world = createWorld({ "SumTest.php": PHP_TESTS, "summary.txt": "2 runs, 2 assertions, 0 failures\n" });
  const task = { id: "a", run: `echo '${summary}' > summary.txt`, gate: "cat summary.txt", attempts: 1 };
  const { tasks } = await world.run([task]);
  expect(rulesOf(tasks[0])).toEqual(rules);
});
