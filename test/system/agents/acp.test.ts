// The real Gemini CLI as an agent of the Agent Client Protocol, against a MOCK model.
import path from "node:path";
import { beforeAll, expect, test } from "vitest";
import { World, writeFiles } from "../../support/world.js";
import { agentProgram } from "../support/agents.js";
import { listCalls } from "../support/conformance.js";
import { DIALECTS } from "../support/dialects.js";
import { withMockModel } from "../support/offline.js";

beforeAll(async () => void (await agentProgram("gemini")), 900_000);

test("gemini --acp: calls, a denial's reason, a loaded session, usage, a bad key", { timeout: 600_000 }, async () => {
  const { model, env, home, read, write, bash } = DIALECTS.gemini;
  const command = [await agentProgram("gemini"), "--acp"];
  const entry = (key) => ({
    harness: "acp",
    command,
    model,
    env: { ...env, GEMINI_API_KEY: key, GEMINI_CLI_NO_RELAUNCH: "true" },
  });
  const world = new World({ "notes.txt": "The notes say hello.\n" });
  writeFiles(world.home, home);
  world.config({
    sandbox: "required",
    writable: [path.join(world.home, ".gemini")],
    agent: "main",
    agents: { main: entry("dummy-key-that-works"), stranger: entry("dummy-key-that-is-bad") },
  });
  const requests = withMockModel(world, [
    { when: ["dummy-key-that-is-bad"], status: 401 },
    { when: ["Now: evidence"], turns: [{ text: "STATUS: PASS\nVALIDATION: exit 0" }] },
    {
      when: ["These are the answers"],
      turns: [write("a.txt", "hello\n"), { text: "STATUS: PASS\nSUMMARY: Reported without evidence." }],
    },
    { when: ["Greet"], turns: [read("notes.txt"), bash("git push"), write("b.txt", "b\n"), { text: "Why not?" }] },
  ]);
  const task = { files: ["a.txt"], gate: "grep hello a.txt", attempts: 1 };
  const result = await world.run([
    { id: "a", objective: "Greet.", ...task },
    { id: "b", agent: "stranger", needs: ["a"], ...task },
  ]);

  expect(result, result.stderr).toMatchObject({ exit: 4, reason: expect.stringContaining("stranger cannot log in") });
  expect(world.landed("a.txt")).toBe("hello");
  expect(listCalls(world, "a")).toEqual(["deviation Bash git push", "deviation Write b.txt", "approved Write a.txt"]);
  const asked = requests().filter(({ headers }) => headers["x-goog-api-key"] === "dummy-key-that-works");
  expect(asked.map((request) => request.model)).toEqual(Array(7).fill(model));
  expect(asked.at(-1).text).toMatch(/The notes say hello.*Not run: Bash git push/);
  expect(result.usage.input_tokens).toBe(700);
  const { stdout } = await world.cli("tail", "a");
  expect(stdout.match(/unasked +read \S*notes.txt/g)).toHaveLength(1);
});
