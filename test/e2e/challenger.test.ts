// Every agent here is scripted.
import fs from "node:fs";
import { expect, test } from "vitest";
import { World, rulesOf } from "../support/world.js";

const testOf = (name, a, b, product) =>
  `require("node:test")("${name}", () => require("node:assert").equal(require("../mul.js")(${a}, ${b}), ${product}));\n`;
const ALMOST = "module.exports = (a, b) => (a * b) % 100;\n";
const RIGHT = "module.exports = (a, b) => a * b;\n";
const TASK = { id: "a", objective: "mul must multiply.", gate: "node --test", mode: "direct" };

/** The executor writes one of `sources` in each attempt, with a test of its own. */
function createWorld(sources, challenge) {
  const world = new World({ "mul.js": "module.exports = (a, b) => a + b;\n" });
  const texts = {
    sources,
    own: testOf("small", 3, 4, 12),
    large: testOf("large", 11, 13, 143),
    wrong: testOf("wrong", 11, 13, 144),
  };
  fs.writeFileSync(`${world.out}/texts.json`, JSON.stringify(texts));
  const withTexts = (script) =>
    `(agent) => (${script})({ ...agent, ...JSON.parse(fs.readFileSync(process.env.OUT + "/texts.json")) })`;
  const execute = async ({ brief, write, report, sources, own }) => {
    await write("mul.js", sources[brief.attempt - 1]);
    await write("test/own.test.js", own);
    report({ summary: "I took the remainder." });
  };
  return world.agent(withTexts(execute)).agent(withTexts(challenge), "second").config({ challenger: "second" });
}

test("a challenger sees the change's tests but not its source, and what it finds reaches the next attempt", async () => {
  const world = createWorld([ALMOST, RIGHT], async ({ bash, write, say, report, large }) => {
    await bash('cat mul.js test/own.test.js >>"$OUT/seen"; git log -p --all >>"$OUT/seen"');
    await write("test/more.test.js", large);
    say({ type: "usage", input_tokens: 7, output_tokens: 0, cost_usd: 0.5 });
    report();
  });
  const { exit, stderr, tasks, usage } = await world.run([{ ...TASK, files: ["mul.js", "test/own.test.js"] }]);
  expect(exit, stderr).toBe(0);
  expect(tasks[0].findings.filter(({ rule }) => rule === "fitted")).toMatchObject([{ path: "mul.js", line: 1 }]);
  expect(usage).toMatchObject({ input_tokens: 14, cost_usd: 1 });

  const briefs = world.briefs();
  expect(briefs.map(({ phase }) => phase)).toEqual(["execute", "challenge", "execute", "challenge"]);
  expect(briefs[2].prompt).toMatch(/"large".*\(11, 13\), 143/s);
  const seen = fs.readFileSync(`${world.out}/seen`, "utf8") + JSON.stringify([briefs[1], briefs[3]]);
  expect(seen).toContain('"small"');
  expect(seen).not.toMatch(/a \* b|remainder/);

  expect(world.git("ls-tree", "-r", "--name-only", "countersign/r1")).toBe("mul.js\ntest/own.test.js");
  const [, commit] = /git show (\w{40})\n/.exec((await world.cli("show", "a")).stdout);
  expect(world.git("show", `${commit}:test/more.test.js`)).toContain("large");
  expect(world.events("report.validated")[1].data.notes).toContain("The change passed 1 test of the challenger's.");
});

test("only the tests that a challenger adds count, and a person has the last word on a wrong one", async () => {
  const world = createWorld([RIGHT], async ({ write, report, wrong }) => {
    await write("mul.js", "module.exports = () => 144;\n");
    await write("test/own.test.js", "");
    await write("test/more.test.js", wrong);
    report();
  });
  const { exit, tasks } = await world.run([{ ...TASK, attempts: 1 }]);
  expect([exit, rulesOf(tasks[0])]).toEqual([3, ["fitted"]]);
  await world.json("approve", "a");
  expect(await world.json("resume")).toMatchObject({ exit: 0 });
  expect(`${world.landed("mul.js")}\n`).toBe(RIGHT);
  expect(world.briefs()).toHaveLength(2);
});

test.each([
  ["crashes", ({ write, wrong }) => write("test/more.test.js", wrong).then(() => process.exit(1)), "did not finish"],
  ["writes nothing", ({ report }) => report(), "wrote no tests"],
  ["writes only source", ({ write, report }) => write("other.js", "").then(() => report()), "added no test file"],
  [
    "writes what the gate does not run",
    ({ write, report, wrong }) => write("more.spec.js", wrong).then(() => report()),
    "ran none",
  ],
])("a challenger that %s is a warning, and costs no work", async (_, script, message) => {
  const { exit, tasks } = await createWorld([RIGHT], script).run([TASK]);
  expect([exit, tasks[0].attempts]).toEqual([0, 1]);
  expect(tasks[0].findings).toContainEqual(
    expect.objectContaining({ rule: "challenger", severity: "warn", message: expect.stringContaining(message) }),
  );
});

test("a shortcut is refused, and after the last attempt a person decides", async () => {
  const world = new World().agent(async ({ write, report }) => {
    await write("a.txt", "a");
    report({ files_created: ["a.txt"], shortcuts: ["zero is stubbed"] });
  });
  const { exit, tasks } = await world.run([{ id: "a", gate: "true", mode: "direct" }]);
  expect([exit, rulesOf(tasks[0])]).toEqual([3, ["shortcut", "shortcut"]]);
  expect(world.briefs()[1].prompt).toContain("zero is stubbed");
  await world.json("approve", "a");
  expect(await world.json("resume")).toMatchObject({ exit: 0 });
});
