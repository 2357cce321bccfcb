import fs from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import { parse } from "yaml";
import { ROOT } from "../support/programs.js";
import { World } from "../support/world.js";

const SUITE = `const { describe, test } = require("node:test");
describe("dates", () => {
  test("adds days", () => { if (require("fs").existsSync("broken")) throw new Error("broken"); });
  test("parses leap years", () => { throw new Error("29 February"); });
});`;

const countRuns = (world) => fs.readFileSync(path.join(world.out, "runs"), "utf8").trim().split("\n").length;
const touch = (id, more = {}) => ({ id, run: `touch ${id}`, attempts: 1, ...more });

function readRuns(world) {
  const { evidence } = world.events("gate.finished")[0].data;
  return JSON.parse(fs.readFileSync(path.join(path.dirname(world.logFile()), "blobs", evidence[0].tests), "utf8"));
}

test("a red base ends with the line that lets the run go on, and no other failure is let through", async () => {
  const world = new World({ "dates.test.js": SUITE });
  const plan = { defaults: { gate: "node --test" }, tasks: [touch("a"), touch("broken", { needs: ["a"] })] };
  const refused = await world.run(plan);
  expect(refused.exit).toBe(2);
  const pasted = parse(refused.stderr.trimEnd().split("\n").at(-1));
  expect(pasted).toEqual({ known_failures: ["dates > parses leap years"] });

  const { tasks, validation } = await world.run({ ...plan, ...pasted });
  expect([...tasks.map(({ status }) => status), validation.status]).toEqual(["done", "failed", "passed"]);
  expect(tasks[1].findings[0].message).toContain("not known failures: dates > adds days");
  expect((await world.cli("report")).stdout).toContain("known failures still red: dates > parses leap years");
});

test("results are reused by another process of the run, and never by another run", async () => {
  const world = new World();
  const plan = {
    defaults: { gate: 'echo ran >> "$OUT/runs"' },
    tasks: [touch("a"), touch("b", { needs: ["a"], human_gate: true })],
  };
  await world.run(plan);
  expect(countRuns(world)).toBe(2);
  await world.cli("reject", "b");
  const { validation } = await world.json("resume");
  expect([validation.status, countRuns(world)]).toEqual(["passed", 2]);
  expect(world.events("validation.finished")[0].data.evidence).toMatchObject([{ exit: 0, reused: true }]);
  await world.cli("run", "plan.yaml", "--id", "r2");
  expect(countRuns(world)).toBe(4);
});

test("a command that changes no file gets a gate of its own, though that tree has passed before", async () => {
  const migrate = touch("migrate", { needs: ["a"], run: 'touch "$OUT/broken"', allow_empty: true });
  const plan = { defaults: { gate: 'test ! -e "$OUT/broken"' }, tasks: [touch("a"), migrate] };
  const { tasks, validation } = await new World().run(plan);
  expect([tasks[1].status, validation.status]).toEqual(["failed", "failed"]);
});

test("a kept failure does not refuse a later attempt on the same tree", async () => {
  const world = new World();
  const gate = 'echo ran >> "$OUT/runs"; test "$(wc -l < "$OUT/runs")" -gt 2';
  const { tasks } = await world.run([touch("a", { gate, attempts: 2 })]);
  expect([tasks[0].status, countRuns(world)]).toEqual(["done", 3]);
  expect(world.events("report.validated").at(-1).data.notes).toEqual([expect.stringContaining("exit code")]);
});

test("each outermost runner is named, with its own reporter and NODE_OPTIONS, and no secret (I12)", async () => {
  const world = new World({
    "outer.test.js": `require("node:test").test("starts a runner with " + process.env.PASS, () => {
      require("assert").equal(process.env.NODE_OPTIONS, "--no-warnings");
      require("child_process").spawnSync("node", ["--test", "dates.js"], { env: { ...process.env, NODE_TEST_CONTEXT: undefined } });
    });`,
    "dates.js": SUITE,
    "v/a.spec.mjs": 'describe("sums", () => { it("adds", () => {}); it.skip("waits", () => {}); });',
  });
  world.env.PASS = "correct-horse-battery";
  world.config({ secrets: ["PASS"], sandbox: "off" });
  const vitest = `${path.join(ROOT, "node_modules/.bin/vitest")} run --globals --dir v`;
  const gate = `NODE_OPTIONS=--no-warnings node --test --test-reporter=dot outer.test.js && ${vitest}`;
  expect((await world.run([touch("a", { gate })])).exit).toBe(0);
  const runs = readRuns(world);
  expect(runs).toMatchObject([
    { runner: "node:test", tests: [{ file: "outer.test.js", status: "passed" }] },
    { runner: "vitest", tests: [{ name: "adds", groups: ["sums"], file: "v/a.spec.mjs" }, { status: "skipped" }] },
  ]);
  expect(JSON.stringify(runs)).not.toContain(world.env.PASS);
});

test("JUnit XML counts only if the gate wrote it", async () => {
  const report = (name) => `<testsuite><testcase name="${name}"/></testsuite>`;
  const world = new World({ "stale.xml": report("stale") });
  await world.run([touch("a", { gate: `mkdir out; echo '${report("fresh")}' > out/TEST-a.xml` })]);
  expect(readRuns(world)).toMatchObject([{ tests: [{ name: "fresh" }] }]);
});

test("a gate that tests only what differs from HEAD~1 sees the whole change in a trial too", async () => {
  const world = new World({
    "mul.js": "module.exports = (a, b) => a * b;\n",
    "mul.test.js": `const [test, assert, mul] = ["node:test", "assert", "./mul"].map((name) => require(name));
test("multiplies", () => assert.equal(mul(3, 4), 12));`,
  });
  const gate = "if ! git diff --quiet HEAD~1 -- mul.js; then node --test; fi";
  const run = "sed -i 's/[*]/+/' mul.js; sed -i s/12/7/ mul.test.js";
  const { tasks } = await world.run([{ id: "a", run, gate, attempts: 1 }]);
  expect(tasks[0]).toMatchObject({ status: "waiting", findings: [{ rule: "test-integrity", expected: "12" }] });
});
