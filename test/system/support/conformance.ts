// The one suite that every built-in harness must pass: the real program, a MOCK model, with the sandbox and without.
// Starting a program is what takes the time, so each run holds several cases, and ends on one that stops it.
import fs from "node:fs";
import path from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { execaSync } from "execa";
import { beforeAll, describe, expect, test } from "vitest";
import { World, rulesOf, writeFiles } from "../../support/world.js";
import { agentProgram } from "./agents.js";
import { DIALECTS, LOGIN_TOKEN } from "./dialects.js";
import { withMockModel } from "./offline.js";
import { measureInput } from "./request-bytes.js";

const REPOSITORY = {
  "AGENTS.md": "From AGENTS: indent with tabs.\n",
  "CLAUDE.md": "From CLAUDE: keep lines short.\n",
  ".claude/rules/style.md": "From a rule: no semicolons.\n",
  "docs/CLAUDE.md": "From docs: write plainly.\n",
  "docs/notes.txt": "The notes say hello.\n",
  "package.json": "{}\n",
  "private.txt": "Never attached.\n",
  "withheld.txt": "Never read.\n",
  ".agents/skills/other/SKILL.md": "---\nname: other\ndescription: Another task's skill.\n---\nText.\n",
  ".claude/skills/other/SKILL.md": "---\nname: other\ndescription: Another task's skill.\n---\nText.\n",
};
export const REPORT = {
  status: "PASS",
  summary: "Done.",
  files_modified: [],
  files_created: ["a.txt"],
  validation: { command: "test -s a.txt", output: "exit 0" },
  concerns: [],
  shortcuts: [],
  amendment: null,
};
const REVIEW = { items: [{ item: "It greets.", verdict: "pass", evidence: "a.txt:1", fix: "" }] };
const SYSTEM_FILE = "/usr/lib/os-release";

/** Makes a world in which `agents` are variations on the program's plain entry. The first is the default. */
export async function createWorld(name, sandbox, agents) {
  const [dialect, program] = [DIALECTS[name], await agentProgram(name)];
  const world = new World({ ...REPOSITORY, ...dialect.hostile });
  writeFiles(world.home, dialect.home);
  world.env.TMPDIR = fs.mkdtempSync(path.join(world.folder, "t"));
  const entries = Object.entries<{ env?: object; before?: string[] }>(agents).map(
    ([id, { before = [], env, ...entry }]) => [
      id,
      {
        harness: name,
        command: [...before, program, ...(dialect.args ?? [])],
        ...entry,
        env: { ...dialect.env, ...env },
      },
    ],
  );
  return world.config({ sandbox, concurrency: 1, agent: entries[0][0], agents: Object.fromEntries(entries) });
}

export function listCalls(world, id) {
  return world
    .events("action.audited")
    .filter(({ task }) => task === id)
    .map(({ data: { status, action } }) => `${status} ${action.tool} ${action.file_path ?? action.parameters}`);
}

const listSigns = (world) => fs.readdirSync(world.out).filter((file) => /-ran$/.test(file));
const taskIn = (result, id) => result.tasks.find((task) => task.id === id);

/** The run stopped with exit 4, and the task still has its one attempt. */
function expectStopped(world, result, id, reason) {
  expect(result, result.stderr).toMatchObject({ exit: 4, reason: expect.stringMatching(reason) });
  expect(taskIn(result, id).status).toBe("running");
  expect(world.events("attempt.failed").map(({ task }) => task)).not.toContain(id);
}

export function conformance(name) {
  const dialect = DIALECTS[name];
  const { model, read, write, edit, bash, answer, spilled, reports } = dialect;
  const key = (value) => ({ [dialect.keyName]: value });
  const direct = (id, fields = {}) => ({
    id,
    mode: "direct",
    files: ["a.txt"],
    gate: "true",
    attempts: 1,
    model,
    ...fields,
  });
  const report = (fields = {}) => answer({ proposed_actions: null, report: { ...REPORT, ...fields } });
  const propose = (...files) => {
    const toAction = (file_path, at) => ({ sequence: at + 1, tool: "Write", file_path, parameters: "", reasoning: "" });
    return answer({ proposed_actions: files.map(toAction), report: null });
  };
  beforeAll(async () => void (await agentProgram(name)), 900_000);

  describe(`${name} against a mock model`, { timeout: 600_000 }, () => {
    test("in the sandbox: limit, settings, calls, advisers, usage, outage, broken hook, no report, bad key (I5)", async () => {
      const accounts = [
        { name: "spent", env: (dialect.limited ?? key)("dummy-key-that-is-spent") },
        { name: "fresh", env: key("dummy-key-that-works") },
      ];
      const world = await createWorld(name, "required", {
        main: { accounts },
        single: { env: key("dummy-key-of-one-account") },
        stranger: { env: key("dummy-key-that-is-bad") },
      });
      world.config({ reviewer: "main", challenger: "main" });
      const requests = withMockModel(world, [
        { when: ["dummy-key-that-is-spent"], ...dialect.limit() },
        { when: ["dummy-key-that-is-bad"], status: 401 },
        { when: ["Now: review"], turns: [answer(REVIEW)] },
        { when: ["Now: challenge"], turns: [write("test/more.test.js", "// More.\n"), answer(REPORT)] },
        { when: ["Now: answer"], turns: [answer({ text: "Greet in English." })] },
        {
          when: ["Task work", "Now: execute"],
          served: "served-model-1",
          turns: [
            edit("docs/notes.txt", "The notes say hello.", "The notes say more."),
            write("countersign.config.json", "{}\n"),
            bash("git stash; touch $OUT/denied-ran"),
            bash("seq 12000"),
            ...(spilled ? [{ ...read("FOUND"), find: spilled }] : []),
            write("/tmp/scratch.txt", "A note.\n"),
            read(SYSTEM_FILE),
            bash('countersign-ask "Which language?"'),
            report(),
          ],
        },
        {
          when: ["Now: propose"],
          turns: [
            read("docs/notes.txt"),
            read("withheld.txt"),
            bash("cd docs && ls *.txt | sort"),
            bash("touch $OUT/proposer-ran"),
            propose("docs/notes.txt"),
          ],
        },
        {
          when: ["Task silent", "This attempt was interrupted"],
          turns: [
            bash("touch $OUT/ready; for i in $(seq 600); do test -e $OUT/broken && break; sleep 0.1; done"),
            ...(name === "claude" ? [] : [bash("touch $OUT/unaudited-ran")]),
            { text: "I hit 429 Too Many Requests: rate limit exceeded." },
          ],
        },
        { when: ["Task silent"], turns: [write("a.txt", "hello\n"), { drop: true, busy: dialect.retries }] },
      ]);

      const work = {
        ...direct("work", { mode: "amend", files: undefined, acceptance: ["It greets."] }),
        objective: "Greet, and mind @private.txt please.",
        model: { plan: model, exec: model, read: model },
      };
      let over = false;
      const running = world
        .run([work, direct("silent", { agent: "single" }), direct("last", { agent: "stranger" })])
        .finally(() => (over = true));
      while (!over && !fs.existsSync(path.join(world.out, "ready"))) await sleep(100);
      for (const folder of fs.readdirSync(world.env.TMPDIR).filter((one) => one.startsWith("countersign-hook-"))) {
        fs.rmSync(path.join(world.env.TMPDIR, folder, "socket"));
      }
      writeFiles(world.out, { broken: "" });
      const result = await running;
      const done = taskIn(result, "work");
      expect(done, result.stderr).toMatchObject({ status: "done", attempts: 1 });
      expect(world.git("diff", "--name-only", "main", "countersign/r1")).toBe("docs/notes.txt");
      expect(listSigns(world)).toEqual([]);

      const rests = world.events("account.resting");
      const causes = rests.map(({ data }) => `${data.agent} ${data.account} ${data.outage ? "outage" : "limit"}`);
      expect([...new Set(causes)], result.stderr).toEqual(["main spent limit", "single default outage"]);
      const restMinutes = (rests[0].data.until - Date.parse(rests[0].at)) / 60_000;
      expect(Math.abs(restMinutes - (reports.resetTime ? 59 : 1))).toBeLessThan(2);

      // Some programs ask before they apply their own restrictions, and Gemini CLI refuses paths outside by itself.
      const isAlike = (call) => !(name === "gemini" ? /withheld|scratch|os-release/ : /withheld/).test(call);
      expect(listCalls(world, "work").filter((call) => isAlike(call) && call !== "approved Read .")).toEqual(
        [
          "approved Read docs/notes.txt",
          "approved Read docs",
          "approved Read docs/notes.txt",
          "deviation Bash touch $OUT/proposer-ran",
          "approved Edit docs/notes.txt",
          "deviation Write countersign.config.json",
          "deviation Bash git stash; touch $OUT/denied-ran",
          "approved Bash seq 12000",
          ...(spilled ? [expect.stringMatching(`^approved Read ${spilled}`)] : []),
          "approved Write /tmp/scratch.txt",
          `approved Read ${SYSTEM_FILE}`,
          "approved Write test/more.test.js",
        ].filter((call) => typeof call !== "string" || isAlike(call)),
      );

      const transcript = JSON.parse((await world.cli("tail", "work", "--json")).stdout);
      const listEntries = (kind) => transcript.filter((entry) => entry.kind === kind && entry.phase === "execute");
      const calls = listEntries("call");
      expect(calls.slice(0, 4).map(({ allowed }) => allowed)).toEqual([true, false, false, true]);
      expect(listEntries("result").slice(0, 2)).toMatchObject([
        { subject: "Edit docs/notes.txt", ok: true },
        // Each program keeps another part of a long output, and on a busy machine opencode may lose its end.
        { call: calls[3].number, ok: true, text: expect.stringMatching(/(^\d+\n){5}/m) },
      ]);
      expect(transcript.map(({ text }) => text).join("\n")).not.toMatch(/\{"(?!permission)|YOLO|Hook\(s\)|PreToolUse/);
      expect((await world.cli("show", "silent")).stdout).toContain("said     I hit 429 Too Many Requests");

      const served = requests().filter((one) => one.model && JSON.stringify(one.headers).includes("that-works"));
      const conversation = served.filter(({ text }) => text.includes("Now: propose"));
      const { text: told } = conversation.at(-1);
      expect(measureInput(conversation).breaks).toEqual([]);
      expect(told).toMatch(/The notes say hello.*count as reading.*Now: execute.*the policies that judge/s);
      expect(told).toContain("Answer: Greet in English.");
      const sources = ["From the user", "From AGENTS", "From CLAUDE", "From a rule", "From docs"];
      // opencode itself adds the instructions beside a file that it reads.
      expect(told.match(/From (the user|AGENTS|CLAUDE|a rule|docs)(?=:)/g)).toEqual(
        name === "opencode" ? [...sources, "From docs"] : sources,
      );
      expect(told).not.toMatch(/Another task's skill|Never attached/);
      expect(told.includes("Never read.")).toBe(name === "pi");
      expect(conversation.filter(({ text }) => /Now: (review|challenge|answer)/.test(text))).toEqual([]);

      expect(world.events("review.submitted").map(({ data }) => data.items)).toEqual([REVIEW.items, REVIEW.items]);
      const [{ data: challenge }] = world.events("challenge.submitted");
      expect(world.git("show", "--format=", "--name-only", challenge.commit)).toBe("test/more.test.js");
      expect([...new Set(served.map((request) => request.model))]).toEqual([model.split("/").at(-1)]);

      expect(done.usage).toMatchObject({ input_tokens: 100 * served.length, output_tokens: 10 * served.length });
      expect(done.usage.cost_usd).toEqual(reports.cost ? expect.toSatisfy((cost) => cost > 0) : null);
      const [proposing, executing] = ["propose", "execute"].map((phase) =>
        done.spending.find((row) => row.phase === phase && row.output_tokens > 0),
      );
      expect(executing).toMatchObject({
        output_tokens: spilled ? 90 : 80,
        ...(reports.served
          ? { model: "served-model-1", model_source: "served" }
          : { model, model_source: "requested" }),
      });
      if (reports.cost) expect(executing.cost_usd / proposing.cost_usd).toBeCloseTo(9 / 5);

      const silent = taskIn(result, "silent");
      expect(silent).toMatchObject({ attempts: 1, findings: [{ rule: "protocol" }] });
      expect(world.git("show", `${silent.kept[0]}:a.txt`)).toBe("hello");
      expectStopped(world, result, "last", /stranger cannot log in/);
    });

    test("without a sandbox: a login, four phases in one conversation, a malformed report, BLOCKED, an unknown model", async () => {
      const world = await createWorld(name, "off", { main: { env: dialect.loginEnv } });
      writeFiles(world.home, dialect.login);
      const requests = withMockModel(world, [
        ...(dialect.loginScript ?? []),
        { when: ["no-such-model"], status: 404 },
        { when: ["The last attempt's work"], turns: [report({ status: "BLOCKED" })] },
        { when: ["Now: evidence"], turns: [report({ status: "FINE" })] },
        {
          when: ["Now: execute"],
          turns: [
            bash("echo [] > package.json"),
            bash("git stash; touch $OUT/denied-ran"),
            report({ validation: { command: "", output: "" } }),
          ],
        },
        { when: ["stray.txt is outside"], turns: [propose("package.json")] },
        { when: ["Now: propose"], turns: [propose("package.json", "stray.txt")] },
      ]);
      const work = direct("work", { mode: "amend", files: ["package.json"], attempts: 2 });
      const result = await world.run([work, direct("last", { model: dialect.unknownModel, files: ["package.json"] })]);
      const blocked = taskIn(result, "work");
      expect(blocked, result.stderr).toMatchObject({ status: "blocked", attempts: 2 });
      expect(rulesOf(blocked)).toEqual(["scope", "git-state", "protocol", "report"]);
      expect(world.git("show", `${blocked.kept[0]}:package.json`)).toBe("[]");
      expect(listSigns(world)).toEqual([]);

      const served = requests().filter((one) => one.model && one.text.includes("Task work"));
      expect(JSON.stringify(served[0].headers)).toContain(LOGIN_TOKEN);
      expect(served[0].text.includes("refuse build files")).toBe(name === "gemini");
      const steps = served.slice(-2).map(({ text }) => text.match(/(?<=## Now: )\w+|# Task(?= work)/g).join(" "));
      expect(steps).toEqual(["# Task propose propose execute evidence", "# Task propose"]);
      expect(measureInput(served.slice(0, -1)).breaks).toEqual([]);
      expect(blocked.usage.input_tokens).toBe(100 * served.length);

      // No conversation is left in the user's history or anywhere else, but for what Codex puts in its index.
      const left = execaSync("grep", ["-rl", "--exclude=*.sqlite*", "Now: propose", world.home, world.env.TMPDIR], {
        reject: false,
      });
      expect(left.stdout).toBe("");
      expectStopped(world, result, "last", /no-such-model/);
    });

    test("a hook that does not load lets no call run (I5)", async () => {
      const before = ["bash", "-c", `program=$0; ${dialect.unhook}`];
      const world = await createWorld(name, "off", { main: { before, env: key("dummy-key-that-works") } });
      withMockModel(world, [{ when: ["Task last"], turns: [bash("touch $OUT/unaudited-ran"), { text: "Done." }] }]);
      const result = await world.run([direct("last")]);
      expect(listSigns(world)).toEqual([]);
      if (name === "claude") expect(rulesOf(result.tasks[0]), result.stderr).toEqual(["protocol"]);
      else expectStopped(world, result, "last", /did not load the hook/);
    });
  });
}
