// Models, ladders, skills, questions and limits, with scripted agents.
import { expect, test } from "vitest";
import { World, writeFiles } from "../support/world.js";

const task = (fields = {}) => ({ id: "a", files: ["a.txt"], gate: "grep right a.txt", mode: "direct", ...fields });

test("a ladder hands later attempts to another model, then another agent, with the evidence", async () => {
  const world = new World()
    .agent(async ({ write, report, say }) => {
      say({ type: "usage", input_tokens: 10, output_tokens: 1, cost_usd: 1 });
      await write("a.txt", "wrong\n");
      report();
    })
    .agent(
      async ({ write, report, say }) => {
        say({ type: "usage", input_tokens: 5, model: "really-served" });
        await write("a.txt", "right\n");
        report();
      },
      "debugger",
      { model: "own-1" },
    )
    .config({ aliases: { "Big One": "vendor/big-2" } });
  const result = await world.run([task({ model: "small-1", ladder: [{ model: "Big One" }, "debugger"] })]);
  expect(result, result.stderr).toMatchObject({
    exit: 0,
    usage: { input_tokens: 25, cost_usd: null, known_cost_usd: 2 },
  });
  const briefs = world.briefs();
  expect(briefs.map(({ task, model }) => `${task.agent} ${model}`)).toEqual([
    "scripted small-1",
    "scripted vendor/big-2",
    "debugger own-1",
  ]);
  expect(briefs[2].prompt).toMatch(/\+wrong[^]*\[gate\]/);
  const { stdout } = await world.cli("usage");
  expect(stdout).toMatch(/small-1 \(requested\) +10 +1 +\$1\.00/);
  expect(stdout).toMatch(/really-served +5 +0 +unknown/);
  expect(stdout).toMatch(/total +25 +2 +\$2\.00 \+ unknown/);
});

test("bad models, ladders, skills and reviewers are all named before a run starts", async () => {
  const world = new World({ ".agents/skills/tdd/SKILL.md": "Test first." })
    .agent(() => {})
    .config({ reviewer: "codx" });
  const { exit, stderr } = await world.run([task({ model: "Opus 4", ladder: ["gpt-5"], skills: ["tddd"] })]);
  expect(exit).toBe(2);
  expect(stderr).toMatch(/plan.yaml:\d+: the model "Opus 4" has a space/);
  expect(stderr).toMatch(/no agent is called "gpt-5".*\{ model: ID \}/);
  expect(stderr).toMatch(/no skill "tddd".*tdd/);
  expect(stderr).toMatch(/no agent is called "codx".*codex/);
});

test("the read model answers from the plan; skills, language and instructions reach the brief", async () => {
  const world = new World({
    "AGENTS.md": "Use tabs.",
    "docs/how.md": "From a path.",
    ".claude/skills/other/SKILL.md": "Not mine.",
  });
  writeFiles(world.home, { ".agents/skills/mine/SKILL.md": "From home." });
  world.config({ language: "Deutsch" }).agent(async ({ brief, ask, write, report, end, fs }) => {
    if (brief.phase === "answer") {
      fs.writeFileSync("stray.txt", "");
      if (brief.question === "Hard?") process.exit(1);
      return end({ type: "answer", text: `${brief.model} says ${brief.decisions[0]}` });
    }
    await write("a.txt", `right\n${await ask("Which?")}\n${await ask("Hard?")}\n`);
    report({ concerns: ["I left Node 18 behind."] });
  });
  const tasks = [task({ model: { read: "small-1" }, skills: ["mine", "docs/how.md"] })];
  const result = await world.run({ decisions: ["Keep v1"], tasks });
  expect(result.exit, result.stderr).toBe(0);
  expect(world.landed("a.txt")).toMatch(/small-1 says Keep v1\nNobody is here/);
  const [{ prompt }] = world.briefs();
  expect(prompt).toMatch(/Use tabs[^]*From home[^]*From a path[^]*prose in Deutsch/);
  expect(prompt).not.toContain("Not mine");
  expect((await world.cli("ledger")).stdout).toMatch(/Which\?.*says Keep v1[^]*CONCERN: a: I left Node 18/);
});

test("with every account at rest the run exits 3 after --max-wait, and says until when", async () => {
  const accounts = [{ name: "one" }, { name: "two" }];
  const world = new World().agent(({ end }) => end({ type: "rate_limit", retry_after_ms: 3_600_000 }), "scripted", {
    accounts,
  });
  const result = await world.run([task()], "--max-wait", "200ms");
  expect(result).toMatchObject({ exit: 3, status: "waiting", reason: expect.stringMatching(/rests until \d{4}-/) });
  expect(await world.json("resume", "--max-wait", "0")).toMatchObject({ exit: 3 });
  expect(world.briefs()).toHaveLength(2);
});

test("a text agent's cost is unknown, a dollar budget says so at the start, and it can review", async () => {
  const text = (script) => ({ harness: "text", command: ["sh", "-c", `cat >/dev/null; ${script}`] });
  const review = JSON.stringify({ items: [{ item: "intent", verdict: "unclear", evidence: "none" }] });
  const agents = {
    doer: text("echo right >a.txt; printf 'RESULT: DONE\\nFILES: a.txt\\nGATE: ok\\n'"),
    critic: text(`echo '${review}'`),
  };
  const world = new World().config({ agents, agent: "doer", reviewer: "critic", budget: { usd: 5 } });
  const result = await world.run([task()]);
  expect(result, result.stderr).toMatchObject({
    exit: 0,
    usage: { cost_usd: null },
    tasks: [{ findings: [{ rule: "review" }] }],
  });
  expect(result.stderr).toMatch(/cannot be enforced for doer, critic[^]*attempt 1 started/);
});
