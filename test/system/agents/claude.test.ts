import { expect, test } from "vitest";
import { writeFiles } from "../../support/world.js";
import { REPORT, conformance, createWorld, listCalls } from "../support/conformance.js";
import { DIALECTS } from "../support/dialects.js";
import { MOCK_URL, withMockModel } from "../support/offline.js";

conformance("claude");

test("claude against a mock model: a key helper, cd, background output, compaction, a cloud's login", async () => {
  const { model, read, write, bash, answer } = DIALECTS.claude;
  const bedrock = {
    CLAUDE_CODE_USE_BEDROCK: "1",
    ANTHROPIC_BEDROCK_BASE_URL: MOCK_URL,
    AWS_REGION: "us-east-1",
    AWS_EC2_METADATA_DISABLED: "true",
  };
  const world = await createWorld("claude", "required", {
    main: { env: { CLAUDE_CODE_AUTO_COMPACT_WINDOW: "100000" } },
    cloud: { env: bedrock },
  });
  writeFiles(world.home, {
    ".claude/settings.json": JSON.stringify({
      apiKeyHelper: "echo dummy-key-of-a-helper",
      env: { ANTHROPIC_BASE_URL: MOCK_URL },
      permissions: { ask: ["Bash", "Bash(uname:*)"] },
    }),
    ".aws/credentials": "[default]\naws_access_key_id = DUMMYCLOUDKEY\naws_secret_access_key = dummy\n",
  });
  const requests = withMockModel(world, [
    { when: ["DUMMYCLOUDKEY"], status: 403, body: { message: "The mock refuses." } },
    { when: ["Respond with TEXT ONLY"], turns: [{ text: "<summary>The work is done.</summary>" }] },
    // The last answer is kept after the summary, so the script goes on with the second turn.
    { when: ["continued from a previous conversation"], turns: [null, answer(REPORT)] },
    {
      when: ["Task work"],
      turns: [
        bash("cd docs"),
        bash("echo hello > a.txt; ls ~/.aws"),
        bash("uname -s"),
        bash("cat withheld.txt"),
        { tool: "Bash", input: { command: "echo in the back$(echo ground)", run_in_background: true } },
        bash("sleep 0.2"),
        { ...read("FOUND"), find: "/[\\w./-]+/tasks/\\w+\\.output" },
        { ...write("/tmp/large.txt", "This answer fills the context.\n"), tokens: 190_000 },
      ],
    },
  ]);
  const task = { mode: "direct", files: ["a.txt"], gate: "test -s a.txt", attempts: 1, model };
  const result = await world.run([
    { id: "work", ...task },
    { id: "last", ...task, agent: "cloud" },
  ]);

  expect(result.tasks[0], result.stderr).toMatchObject({ status: "done" });
  expect(listCalls(world, "work").filter((call) => !call.startsWith("approved"))).toEqual([]);
  const served = requests().filter((one) => one.model && JSON.stringify(one.headers).includes("dummy-key-of-a-helper"));
  const told = served.map(({ text }) => text).join();
  expect(told).toContain("in the background\\n");
  expect(told).toMatch(/uname -s has been denied/);
  expect(told).not.toMatch(/Never read\.|"content":"credentials/);
  expect(served.at(-1).text).toContain("continued from a previous conversation");
  expect(result.tasks[0].usage.input_tokens).toBe(190_000 + 100 * (served.length - 1));

  expect(requests().at(-1).headers.authorization).toContain("DUMMYCLOUDKEY");
  expect(result).toMatchObject({ exit: 4, reason: expect.stringContaining("cloud cannot log in") });
}, 600_000);
