import fs from "node:fs";
import { expect, test } from "vitest";
import { withPeakMemory } from "../support/processes.js";
import { World, rulesOf } from "../support/world.js";

/** A world whose commands have a small heap. */
function capped() {
  const world = new World();
  world.env.NODE_OPTIONS = "--max-old-space-size=160";
  return world;
}
const MOST_MIB = 350;

test.each([
  ["past 16 MiB", "plan.yaml", () => "#".repeat(17 << 20), /16 MiB/],
  [
    "of 10,001 tasks",
    "plan.json",
    () => JSON.stringify({ tasks: Array.from({ length: 10_001 }, (_, id) => ({ id: `t${id}` })) }),
    /10,?000/,
  ],
  ["of a million tasks", "plan.yaml", () => `tasks:\n${"- id: a\n".repeat(1_000_000)}`, /1,000,000 tasks/],
  ["nested a million deep", "plan.json", () => "[".repeat(1_000_000), /nested/],
  [
    "whose aliases multiply",
    "plan.yaml",
    () =>
      `a0: &a0 [x]\n${Array.from({ length: 30 }, (_, n) => `a${n + 1}: &a${n + 1} [*a${n}, *a${n}, *a${n}]\n`).join("")}`,
    /aliases/,
  ],
  [
    "whose aliases repeat a long text",
    "plan.yaml",
    () => `a: &a ${"x".repeat(1e5)}\nb: [${"*a,".repeat(500)}]`,
    /16 MiB/,
  ],
  [
    "with a list of 4 million items",
    "plan.yaml",
    () => `tasks: [{id: a, acceptance: [${"a,".repeat(4e6)}]}]`,
    /1,500,000/,
  ],
  ["with the same list in JSON", "plan.json", () => `{"tasks": [{"acceptance": [${"1,".repeat(4e6)}1]}]}`, /1,500,000/],
  ["with a glob of many stars", "plan.yaml", () => `tasks: [{id: a, files: ["${"*a".repeat(15)}"]}]`, /too many stars/],
])("a plan %s is refused under a memory cap (I11)", async (_what, file, text, cause) => {
  const world = capped();
  world.write({ [file]: text() });
  expect(await world.cli("run", file)).toMatchObject({ exitCode: 2, stderr: expect.stringMatching(cause) });
});

test("a changed file past 50 MiB is refused unread, and the rest of the work is kept (I11)", async () => {
  const world = capped().plan([
    { id: "a", run: "truncate -s 20G huge.bin; echo a > a.txt", gate: "true", attempts: 1 },
  ]);
  const { stdout, peak } = await withPeakMemory(world.cli("run", "plan.yaml", "--json"));
  const [task] = JSON.parse(stdout).tasks;
  expect([rulesOf(task), task.findings[0].message]).toEqual([["size"], expect.stringMatching(/huge.bin.*50 MiB/)]);
  expect(world.git("show", `${task.kept[0]}:a.txt`)).toBe("a");
  expect(peak).toBeLessThan(MOST_MIB);
});

test("memory and the log stay small whatever an agent and a gate print (I11)", async () => {
  const flood = "head -c 400000000 /dev/zero; echo; head -c 2000000 /dev/urandom; echo; yes | head -n 100000 || true";
  const agent = {
    harness: "text",
    command: ["bash", "-c", `${flood}; touch a.txt; printf 'RESULT: DONE\\nGATE: ok\\n'`],
  };
  const world = capped().config({ agents: { loud: agent } });
  world.env.SOME_TOKEN = "dummy-9f8e7d6c5b4a";
  world.plan({ validation: ["true"], tasks: [{ id: "a", gate: "head -c 400000000 /dev/zero >&2" }] });
  const { exitCode, peak } = await withPeakMemory(world.cli("run", "plan.yaml", "--id", "r1"));
  expect([exitCode, peak < MOST_MIB, fs.statSync(world.logFile()).size < 100_000], `${peak} MiB`).toEqual([
    0,
    true,
    true,
  ]);
});

test("an agent that floods, asks without end or sends a call past 8 MiB holds up nothing (I11)", async () => {
  const world = new World().agent(async ({ brief, ask, call, write, report }) => {
    while (brief.task.id === "asks") await ask("And now?");
    const { allow, reason } = await call({ tool: "Bash", parameters: `echo ${"x".repeat(9 << 20)}` });
    await write("answer", `${allow} ${reason}`);
    report();
  });
  world.config({ agents: { ...world.settings.agents, floods: { harness: "jsonl", command: ["yes", "{x}"] } } });
  const { tasks } = await world.run({
    defaults: { gate: "true", mode: "direct", attempts: 1 },
    tasks: [{ id: "floods", agent: "floods", timeout: "1s" }, { id: "asks" }, { id: "long", files: ["answer"] }],
  });
  expect(tasks.map(rulesOf)).toEqual([["timeout"], ["protocol"], []]);
  expect(world.events("question.answered")).toHaveLength(100);
  expect(world.landed("answer")).toMatch(/^false .*longer than 8 MiB/);
});
