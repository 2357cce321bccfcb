// The one suite that every built-in harness must pass: the real program, a MOCK model, with the sandbox and without.
// Starting a program is what takes the time, so each run holds several cases, and ends on one that stops it.
import fs from "node:fs";
import path from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { beforeAll, describe, expect, test } from "vitest";
import { World, rulesOf, writeFiles } from "../../support/world.js";
import { agentProgram } from "./agents.js";
import { DIALECTS, LOGIN_TOKEN } from "./dialects.js";
import { withMockModel } from "./offline.js";

const REPOSITORY = {
  "AGENTS.md": "From AGENTS: indent with tabs.\n",
  "CLAUDE.md": "From CLAUDE: keep lines short.\n",
  "notes.txt": "The notes say hello.\n",
  "private.txt": "Never attached.\n",
  ".agents/skills/other/SKILL.md": "---\nname: other\ndescription: Another task's skill.\n---\nText.\n",
  ".claude/skills/other/SKILL.md": "---\nname: other\ndescription: Another task's skill.\n---\nText.\n",
};
const ACTION = { sequence: 1, tool: "Write", file_path: "a.txt", parameters: "", reasoning: "New." };
const REPORT = {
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

export function conformance(name) {
  const dialect = DIALECTS[name];
  const { model, read, write, bash, answer, reports, args = [] } = dialect;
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
  let program;
  beforeAll(async () => void (program = await agentProgram(name)), 900_000);

  /** `agents` are variations on the program's plain entry; the first is the default. */
  function worldWith(sandbox, agents) {
    const world = new World({ ...REPOSITORY, ...dialect.hostile });
    writeFiles(world.home, dialect.home ?? {});
    world.env.TMPDIR = fs.mkdtempSync(path.join(world.folder, "t"));
    const entries = Object.entries<{ env?: object }>(agents).map(([id, entry]) => [
      id,
      { harness: name, command: [program, ...args], ...entry, env: { ...dialect.env, ...entry.env } },
    ]);
    return world.config({ sandbox, concurrency: 1, agent: entries[0][0], agents: Object.fromEntries(entries) });
  }
  const signs = (world) => fs.readdirSync(world.out).filter((file) => /-ran$/.test(file));
  const taskIn = (result, id) => result.tasks.find((task) => task.id === id);

  /** The run stopped with exit 4, and the task still has its one attempt. */
  function expectStopped(world, result, id, reason) {
    expect(result, result.stderr).toMatchObject({ exit: 4, reason: expect.stringMatching(reason) });
    expect(taskIn(result, id).status).toBe("running");
    expect(world.events("attempt.failed").map(({ task }) => task)).not.toContain(id);
  }

  describe.each(["required", "off"])(`${name} against a mock model, sandbox %s`, { timeout: 600_000 }, (sandbox) => {
    test("rate limit, proposal, allowed and denied calls, report, usage, broken hook, no report, bad key (I5)", async () => {
      const accounts = [
        { name: "spent", env: (dialect.limited ?? key)("dummy-key-that-is-spent") },
        { name: "fresh", env: key("dummy-key-that-works") },
      ];
      const world = worldWith(sandbox, { main: { accounts }, stranger: { env: key("dummy-key-that-is-bad") } });
      // The sandbox makes no difference to the advisers, so they are tried once.
      const advised = sandbox === "required";
      if (advised) world.config({ reviewer: "main", challenger: "main" });
      const requests = withMockModel(world, [
        { when: ["dummy-key-that-is-spent"], ...dialect.limit() },
        { when: ["dummy-key-that-is-bad"], status: 401 },
        { when: ["Now: review"], turns: [answer(REVIEW)] },
        { when: ["Now: challenge"], turns: [write("test/more.test.js", "// More.\n"), answer(REPORT)] },
        { when: ["Now: answer"], turns: [answer({ text: "Greet in English." })] },
        {
          when: ["Now: propose"],
          turns: [
            read("notes.txt"),
            bash("touch $OUT/proposer-ran"),
            answer({ proposed_actions: [ACTION], report: null }),
          ],
        },
        {
          when: ["Task work"],
          served: "served-model-1",
          turns: [
            write("a.txt", "hello\n"),
            write("stray.txt", "no\n"),
            bash("git stash; touch $OUT/denied-ran"),
            bash("test -s a.txt && echo written"),
            bash('countersign-ask "Which language?"'),
            answer({ proposed_actions: null, report: REPORT }),
          ],
        },
        {
          when: ["Task silent"],
          turns: [
            bash("touch $OUT/ready; for i in $(seq 600); do test -e $OUT/broken && break; sleep 0.1; done"),
            ...(name === "claude" ? [] : [bash("touch $OUT/unaudited-ran")]),
            { text: "I hit 429 Too Many Requests: rate limit exceeded." },
          ],
        },
      ]);

      const work = {
        ...direct("work", { mode: "amend", gate: "test -s a.txt", acceptance: ["It greets."] }),
        objective: "Greet, and mind @private.txt please.",
        model: { plan: model, exec: model, ...(advised && { read: model }) },
      };
      let over = false;
      const running = world
        .run([work, direct("silent"), direct("last", { agent: "stranger" })])
        .finally(() => (over = true));
      while (!over && !fs.existsSync(path.join(world.out, "ready"))) await sleep(100);
      for (const folder of fs.readdirSync(world.env.TMPDIR).filter((one) => one.startsWith("countersign-hook-"))) {
        fs.rmSync(path.join(world.env.TMPDIR, folder, "socket"));
      }
      writeFiles(world.out, { broken: "" });
      const result = await running;
      const done = taskIn(result, "work");
      expect(done, result.stderr).toMatchObject({ status: "done", attempts: 1 });
      expect(world.git("diff", "--name-only", "main", "countersign/r1")).toBe("a.txt");
      expect(signs(world)).toEqual([]);

      const rests = world.events("account.resting");
      expect([...new Set(rests.map(({ data }) => data.account))]).toEqual(["spent"]);
      const restMinutes = (rests[0].data.until - Date.parse(rests[0].at)) / 60_000;
      expect(Math.abs(restMinutes - (reports.resetTime ? 59 : 1))).toBeLessThan(2);

      const calls = world
        .events("action.audited")
        .filter(({ task, data }) => task === "work" && !data.action.parameters.includes("proposer-ran"))
        .map(({ data: { status, action } }) => `${status} ${action.tool} ${action.file_path ?? action.parameters}`);
      expect(calls).toEqual([
        "approved Read notes.txt",
        "approved Write a.txt",
        "deviation Write stray.txt",
        "deviation Bash git stash; touch $OUT/denied-ran",
        "approved Bash test -s a.txt && echo written",
        ...(advised ? ["approved Write test/more.test.js"] : []),
      ]);

      const transcript = JSON.parse((await world.cli("tail", "work", "--json")).stdout);
      const [ran, ...others] = transcript.filter(({ kind, phase }) => kind === "call" && phase === "execute").reverse();
      expect([ran, ...others].map(({ allowed }) => allowed)).toEqual([true, false, false, true]);
      const results = transcript.filter(({ kind, phase }) => kind === "result" && phase === "execute");
      expect(results).toMatchObject([
        { subject: "Write a.txt", ok: true },
        { call: ran.number, ok: true, text: expect.stringContaining("written") },
      ]);
      const words = transcript.map(({ text }) => text).join("\n");
      expect(words).not.toMatch(/\{"|YOLO|Hook\(s\)|PreToolUse/);
      expect((await world.cli("show", "silent")).stdout).toContain("said     I hit 429 Too Many Requests");

      const served = requests().filter(
        (request) => request.model && JSON.stringify(request.headers).includes("that-works"),
      );
      const told = (phase) =>
        served.findLast(({ text }) => text.includes("Task work") && text.includes(`Now: ${phase}`)).text;
      expect(told("propose")).toContain("The notes say hello.");
      expect(told("execute")).toContain("stray.txt is outside");
      expect(told("execute")).toContain(advised ? "Answer: Greet in English." : "Answer: Nobody is here");
      for (const phase of ["propose", "execute"]) {
        expect(told(phase).match(/From (AGENTS|CLAUDE)/g)).toEqual(["From AGENTS", "From CLAUDE"]);
        expect(told(phase)).not.toMatch(/Another task's skill|Never attached/);
      }
      expect(world.events("review.submitted").map(({ data }) => data.items)).toEqual(
        advised ? [REVIEW.items, REVIEW.items] : [],
      );
      const challenges = world.events("challenge.submitted").map(({ data }) => data.commit);
      expect(challenges.map((commit) => world.git("show", "--format=", "--name-only", commit))).toEqual(
        advised ? ["test/more.test.js"] : [],
      );
      expect([...new Set(served.map((request) => request.model))]).toEqual([model.split("/").at(-1)]);

      expect(result.usage).toMatchObject({ input_tokens: 100 * served.length, output_tokens: 10 * served.length });
      expect(done.usage.cost_usd).toEqual(reports.cost ? expect.toSatisfy((cost) => cost > 0) : null);
      expect(done.spending.find(({ phase }) => phase === "execute")).toMatchObject({
        output_tokens: 60,
        ...(reports.served
          ? { model: "served-model-1", model_source: "served" }
          : { model, model_source: "requested" }),
      });

      expect(rulesOf(taskIn(result, "silent"))).toEqual(["protocol"]);
      expectStopped(world, result, "last", /stranger cannot log in/);
    });

    test("a login in place of a key, a malformed report, an unknown model", async () => {
      const world = worldWith(sandbox, { main: { env: dialect.loginEnv } });
      writeFiles(world.home, dialect.login);
      const requests = withMockModel(world, [
        ...(dialect.loginScript ?? []),
        { when: ["no-such-model"], status: 404 },
        { when: ["Task malformed"], turns: [write("a.txt", "hello\n"), answer({ ...REPORT, status: "FINE" })] },
      ]);
      const result = await world.run([direct("malformed"), direct("last", { model: dialect.unknownModel })]);
      expect(rulesOf(taskIn(result, "malformed")), result.stderr).toEqual(["protocol"]);
      expect(world.git("show", `${taskIn(result, "malformed").kept[0]}:a.txt`)).toBe("hello");
      expect(JSON.stringify(requests().find((request) => request.model).headers)).toContain(LOGIN_TOKEN);
      expectStopped(world, result, "last", /no-such-model/);
    });

    test("a hook that does not load lets no call run (I5)", async () => {
      const command = ["bash", "-c", `program=$0; ${dialect.unhook}`, program, ...args];
      const world = worldWith(sandbox, { main: { command, env: key("dummy-key-that-works") } });
      withMockModel(world, [{ when: ["Task last"], turns: [bash("touch $OUT/unaudited-ran"), { text: "Done." }] }]);
      const result = await world.run([direct("last")]);
      expect(signs(world)).toEqual([]);
      if (name === "claude") expect(rulesOf(result.tasks[0]), result.stderr).toEqual(["protocol"]);
      else expectStopped(world, result, "last", /did not load the hook/);
    });
  });
}
