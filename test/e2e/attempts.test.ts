import { expect, test } from "vitest";
import { World, rulesOf } from "../support/world.js";

const task = { id: "a", files: ["a.txt"], gate: "grep -x right a.txt" };

test("a false PASS is refused and kept, and the next attempt is told why (I8)", async () => {
  const world = new World().agent(async ({ brief, propose, write, report }) => {
    if (brief.phase === "propose") return propose("a.txt");
    await write("a.txt", brief.attempt === 1 ? "wrong\n" : "right\n");
    report();
  });
  const { exit, tasks } = await world.run([task]);
  expect({ exit, ...tasks[0] }).toMatchObject({ exit: 0, status: "done", attempts: 2 });
  expect(world.landed("a.txt")).toBe("right");
  expect(world.git("show", `${tasks[0].kept[0]}:a.txt`)).toBe("wrong");
  const retry = world.briefs().find(({ attempt }) => attempt === 2);
  expect(retry.feedback).toContainEqual(
    expect.objectContaining({ rule: "gate", actual: expect.stringMatching(/exit/) }),
  );
  expect(retry.prompt).toContain("+wrong");
});

test("three refused proposals end the attempt, and nothing is executed (I5)", async () => {
  const world = new World().agent(({ propose }) => propose("other.txt"));
  const { exit, tasks } = await world.run(
    [
      { ...task, attempts: 1 },
      { ...task, id: "b", needs: ["a"] },
    ],
    "--allow-red",
  );
  expect([exit, tasks[0].status, tasks[1].status]).toEqual([1, "failed", "skipped"]);
  expect(world.briefs().map(({ phase, round }) => `${phase} ${round}`)).toEqual([
    "propose 1",
    "propose 2",
    "propose 3",
  ]);
});

test.each([
  ["amend", ["approved", "approved"]],
  ["strict", ["approved", "deviation"]],
  ["direct", ["approved", "approved"]],
])("in %s mode, a proposed and an unproposed call are %j", async (mode, verdicts) => {
  const world = new World().agent(async ({ brief, propose, write, report }) => {
    if (brief.phase === "propose") return propose("a.txt");
    await write("a.txt", "right\n");
    await write("b.txt", "more\n");
    report();
  });
  expect(await world.run([{ ...task, files: ["*.txt"], mode }])).toMatchObject({ exit: 0 });
  expect(world.events("action.audited").map(({ data }) => data.status)).toEqual(verdicts);
  expect(world.events("proposal.submitted")).toHaveLength(mode === "direct" ? 0 : 1);
});

test.each([
  [
    "an edit that was never asked for",
    "scope",
    "failed",
    ({ fs, report }) => {
      fs.writeFileSync("a.txt", "right\n");
      fs.rmSync("README.md");
      report();
    },
  ],
  ["no change", "empty", "failed", ({ report }) => report()],
  ["a PASS that never has evidence", "evidence", "failed", ({ report }) => report({ validation: undefined })],
  ["a crash", "protocol", "failed", () => process.exit(3)],
  ["a hang", "timeout", "failed", ({ sleep }) => sleep(60_000)],
  ["BLOCKED", "report", "blocked", ({ report }) => report({ status: "BLOCKED" })],
])("%s is refused by the rule %s", async (_, rule, status, script) => {
  const world = new World().agent(script);
  const { exit, tasks } = await world.run([{ ...task, mode: "direct", attempts: 1, timeout: "8s" }]);
  expect([exit, tasks[0].status]).toEqual([1, status]);
  expect(rulesOf(tasks[0])).toContain(rule);
  expect(world.subjects()).toEqual([]);
});

test("the gate cannot see an ignored file that the agent left (I7)", async () => {
  const world = new World({ ".gitignore": "cheat\n" });
  const { tasks } = await world.run([{ id: "a", run: "touch a.txt cheat", gate: "test -e cheat", attempts: 1 }]);
  expect(rulesOf(tasks[0])).toEqual(["gate"]);
});

test("a report that lists other files than the diff gets a warning", async () => {
  const world = new World().agent(async ({ write, report }) => {
    await write("a.txt", "right\n");
    report({ files_created: ["b.txt"] });
  });
  const { exit, tasks } = await world.run([{ ...task, mode: "direct" }]);
  expect(exit).toBe(0);
  expect(tasks[0].findings).toMatchObject([{ rule: "report", severity: "warn" }]);
});

test("a text agent's closing block is its report", async () => {
  const script = "cat >/dev/null; echo right >a.txt; printf 'RESULT: DONE\\nFILES: a.txt\\nGATE: right\\n'";
  const world = new World().config({ agents: { plain: { harness: "text", command: ["bash", "-c", script] } } });
  expect(await world.run([task])).toMatchObject({ exit: 0, assumptions: [expect.stringContaining("plain")] });
  expect(world.landed("a.txt")).toBe("right");
});

test("a user's policy in TypeScript refuses a change", async () => {
  const world = new World().config({ policies: ["./no-todo.ts"] });
  world.write({
    "no-todo.ts": `export default { name: "no-todo", result: ({ changes }: any) =>
      changes.filter((change) => change.added.includes("TODO")).map(() => ({ message: "No TODO." })) };`,
  });
  const { tasks } = await world.run([{ id: "a", run: "echo TODO >a.txt", gate: "true", attempts: 1 }]);
  expect(rulesOf(tasks[0])).toEqual(["no-todo"]);
});
