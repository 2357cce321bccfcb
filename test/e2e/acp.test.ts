// The harness `acp`, with a SCRIPTED agent. test/system/agents/acp.test.ts has a real program.
import path from "node:path";
import { expect, test } from "vitest";
import { ROOT } from "../support/programs.js";
import { World, jsonLines, rulesOf, until, writeFiles } from "../support/world.js";

const PASS = { say: "STATUS: PASS\nVALIDATION: exit 0\n" };
const task = (id, fields = {}) => ({ id, agent: id, files: [`${id}.txt`], gate: "true", attempts: 1, ...fields });
const edit = (file) => ({ ask: { kind: "edit", locations: [{ path: file }] }, write: file });
const cost = (amount) => ({
  update: { sessionUpdate: "usage_update", used: 1, size: 9, cost: { amount, currency: "USD" } },
});
const listMessages = (world) => jsonLines(path.join(world.out, "acp.jsonl"));

/** Makes a world with one agent for each script. A list is a command instead. */
function createWorld(scripts) {
  const world = new World();
  const agents = Object.entries(scripts).map(([name, script]) => {
    writeFiles(world.out, { [`${name}.json`]: JSON.stringify(script) });
    const scripted = ["node", path.join(ROOT, "test/support/acp-agent.js"), path.join(world.out, `${name}.json`)];
    return [name, { harness: "acp", command: Array.isArray(script) ? script : scripted }];
  });
  return world.config({ concurrency: 1, agent: agents[0][0], agents: Object.fromEntries(agents) });
}

test("calls are answered one by one, reasons follow, and evidence continues the conversation", async () => {
  const unasked = { sessionUpdate: "tool_call", toolCallId: "1", kind: "execute", title: "ls", status: "completed" };
  const review = { items: [{ item: "It is there.", verdict: "pass", evidence: "a.txt:1", fix: "" }] };
  const world = createWorld({
    a: {
      greeting: { agentCapabilities: { loadSession: true } },
      opened: { configOptions: [{ id: "llm", category: "model" }] },
      turns: [
        { when: "Now: evidence", steps: [cost(3), PASS] },
        { when: "These are the answers", steps: [edit("a.txt"), cost(2), { say: "STATUS: PASS" }] },
        {
          steps: [
            { print: 'A banner.\n{"jsonrpc":"2.0","id":"stray","result":{}}', update: { sessionUpdate: "unheard_of" } },
            { update: unasked },
            { update: { ...unasked, toolCallId: "call", status: "pending", rawInput: { command: ["git", "push"] } } },
            { ask: {} },
            { ...edit("a.txt"), options: ["allow_always"] },
          ],
          end: { usage: { inputTokens: 10, outputTokens: 5, totalTokens: 115 } },
        },
      ],
    },
    reviewer: { turns: [{ steps: [edit("a.txt"), { say: JSON.stringify(review) }] }] },
  }).config({ reviewer: "reviewer" });
  const result = await world.run([task("a", { model: { exec: "big-1" }, acceptance: ["It is there."] })]);

  expect(result, result.stderr).toMatchObject({ exit: 0, usage: { input_tokens: 110, known_cost_usd: 3 } });
  expect(result.stderr).not.toMatch(/stray|unheard_of|Error/);
  const messages = listMessages(world);
  expect(messages.map(({ method, result }) => method ?? result.outcome.optionId ?? "cancelled").join(" ")).toBe(
    "initialize session/new session/set_config_option session/prompt reject_once cancelled session/prompt allow_once " +
      "initialize session/load session/set_config_option session/prompt " +
      "initialize session/new session/prompt reject_once",
  );
  expect(messages[0].params.clientCapabilities).toMatchObject({ fs: { writeTextFile: false }, terminal: false });
  expect(messages[2].params).toMatchObject({ configId: "llm", value: "big-1" });
  expect(messages[6].params.prompt[0].text).toMatch(/Not run: Bash git push\n.+[^]*no way to allow this call alone/);
  const { stdout } = await world.cli("tail", "a");
  expect(stdout).toMatch(/unasked +execute ls/);
  expect(stdout).not.toContain("only repeats");
});

test("an unasked change, a crash, a refusal and a hang each fail the attempt, and a failed load starts afresh", async () => {
  const world = createWorld({
    unasked: { turns: [{ steps: [{ write: "other.txt" }, PASS] }] },
    crash: { turns: [{ steps: [{ exit: 3 }] }] },
    refusal: { turns: [{ steps: [PASS], end: { stopReason: "refusal" } }] },
    hang: { turns: [{ steps: [{ hang: true }] }] },
    forgetful: {
      greeting: { agentCapabilities: { sessionCapabilities: { resume: {} } } },
      errors: { "session/resume": { code: -32002, message: "No such session" } },
      turns: [{ when: "without evidence", steps: [PASS] }, { steps: [edit("forgetful.txt"), { say: "STATUS: PASS" }] }],
    },
  });
  const { tasks } = await world.run([
    ...["unasked", "crash", "refusal"].map((id) => task(id)),
    task("hang", { timeout: "3s" }),
    task("forgetful", { objective: "The whole objective." }),
  ]);
  expect(tasks.map((one) => rulesOf(one)[0] ?? one.status)).toEqual([
    "scope",
    "protocol",
    "protocol",
    "timeout",
    "done",
  ]);
  const last = listMessages(world).slice(-4);
  expect(last.map(({ method }) => method)).toEqual(["session/resume", "initialize", "session/new", "session/prompt"]);
  expect(last[3].params.prompt[0].text).toContain("The whole objective.");
});

test("a report that follows a thought is read, though the message before it ended no line", async () => {
  const thought = { update: { sessionUpdate: "agent_thought_chunk", content: { type: "text", text: "All is well." } } };
  const world = createWorld({ a: { turns: [{ steps: [edit("a.txt"), { say: "Done." }, thought, PASS] }] } });
  expect(await world.run([task("a")])).toMatchObject({ exit: 0 });
});

test("a question's answer and a person's message come in the next prompt, even after a pass", async () => {
  const question = { ask: { kind: "execute", title: 'countersign-ask "Which zone?"' } };
  const world = createWorld({
    a: {
      opened: { models: { availableModels: [] } },
      turns: [
        { when: "These are the answers", steps: [PASS] },
        { when: "Which zone?", steps: [{ say: "Take Lisbon." }] },
        { steps: [question, { after: "told", ...edit("a.txt") }, PASS] },
      ],
    },
  });
  const running = world.run([task("a", { model: { read: "small-1" } })]);
  await until(() => listMessages(world).some(({ result }) => result));
  await world.json("tell", "a", "Use UTC.");
  writeFiles(world.out, { told: "" });
  expect(await running).toMatchObject({ exit: 0 });
  expect(listMessages(world).at(-1).params.prompt[0].text).toMatch(
    /Answer: Take Lisbon[^]*Allowed: Edit a.txt[^]*Use UTC/,
  );
});

const failWith = (code, message) => ({ turns: [{ error: { code, message } }] });

test.each([
  ["no login", { errors: { "session/new": { code: -32000, message: "Log in" } } }, {}, /cannot log in.*`writable`/],
  ["no choice of model", {}, { model: "big-1" }, /offers no choice of model/],
  ["another protocol", ["node", "-p", "'Usage: x'"], {}, /did not answer in the Agent Client Protocol.*Usage: x/],
  ["a rate limit", failWith(429, "Later"), {}, /is rate limited/],
  ["an outage", failWith(500, "fetch failed"), {}, /cannot reach its model.*fetch failed/],
])("%s stops the run and costs no attempt", async (_, a, fields, reason) => {
  const world = createWorld({ a });
  const result = await world.run([task("a", fields)], "--max-wait", "1s");
  expect(result).toMatchObject({ exit: "turns" in a ? 3 : 4, stderr: expect.stringMatching(reason) });
  expect(world.events("attempt.failed")).toEqual([]);
});

test("doctor greets each program, and opens no session", async () => {
  const world = createWorld({
    good: { greeting: { agentInfo: { name: "scripted", version: "1.2" } } },
    newer: { greeting: { protocolVersion: 9 } },
    echo: ["cat"],
  });
  const { stdout } = await world.cli("doctor");
  expect(stdout).toMatch(/agent good.*scripted 1.2 speaks the Agent Client Protocol/);
  expect(stdout).toMatch(/agent newer.*speaks version 9/);
  expect(stdout).toMatch(/agent echo.*did not answer in the Agent Client Protocol/);
  expect(listMessages(world).map(({ method }) => method)).toEqual(["initialize", "initialize"]);
});

test("a secret that an agent says in pieces is not kept in its raw output (I12)", async () => {
  const pieces = ["tok-5f8a1c9e", "7b3d2a6f4e"];
  const world = createWorld({ a: { turns: [{ steps: [...pieces.map((say) => ({ say })), { exit: 3 }] }] } });
  world.env.DEPLOY_TOKEN = pieces.join("");
  await world.run([task("a")]);
  const { stdout } = await world.cli("show", "a", "--json");
  expect(stdout).toContain("[masked DEPLOY_TOKEN]");
  for (const piece of pieces) expect(stdout).not.toContain(piece);
});

test("a long last message is masked before it is cut for a finding (I12)", async () => {
  const pieces = [`${"x".repeat(985)}tok-5f8a1c9e`, `7b3d2a6f4e${"y".repeat(4000)}`];
  const world = createWorld({ a: { turns: [{ steps: pieces.map((say) => ({ say })) }] } });
  world.env.DEPLOY_TOKEN = "tok-5f8a1c9e7b3d2a6f4e";
  const { tasks } = await world.run([task("a")]);
  expect(tasks[0].findings[0].actual).toContain("x[masked DEPLOY");
});
