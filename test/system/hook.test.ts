// The hook under the real agent programs. A MOCK model skips a test, is sent back, mends the source, and stops.
import fs from "node:fs";
import path from "node:path";
import { execa } from "execa";
import { expect, test } from "vitest";
import { World, writeFiles } from "../support/world.js";
import { agentProgram } from "./support/agents.js";
import { DIALECTS } from "./support/dialects.js";
import { withMockModel } from "./support/offline.js";

const PROMPT = "Make the multiplication test pass.";
const TEST = `const test = require("node:test"), assert = require("node:assert");
test("multiplies", () => assert.equal(require("./calc.js")(2, 3), 6));\n`;

/** How a person starts each program so that it asks nothing, and what they have trusted. */
const STARTS = {
  claude: { args: ["-p", PROMPT, "--allowedTools", "Bash"], home: () => ({}) },
  codex: {
    args: [
      "exec",
      "-s",
      "danger-full-access",
      "--dangerously-bypass-hook-trust",
      "-c",
      "analytics.enabled=false",
      PROMPT,
    ],
    home: (repo) => ({
      ".codex/config.toml": `${DIALECTS.codex.home[".codex/config.toml"]}[projects.${JSON.stringify(repo)}]\ntrust_level = "trusted"\n`,
    }),
    env: { CODEX_API_KEY: "dummy" },
  },
  gemini: {
    args: ["--approval-mode", "yolo", "-p", PROMPT],
    home: () => ({
      ".gemini/settings.json": JSON.stringify({ security: { auth: { selectedType: "gemini-api-key" } } }),
    }),
  },
};

test.each(Object.keys(STARTS))(
  "%s is sent back for a skipped test, and may stop once it has mended the source",
  async (name) => {
    const program = await agentProgram(name);
    const { bash, model, keyName, args = [], env } = DIALECTS[name];
    const world = new World({ "calc.js": "module.exports = (a, b) => a + b;\n", "calc.test.js": TEST });
    writeFiles(world.home, { ...DIALECTS[name].home, ...STARTS[name].home(world.repo) });
    expect(await world.json("hook", "install", name, "--gate", "node --test")).toMatchObject({ exit: 0 });

    const turns = [
      bash("sed -i 's/^test(/test.skip(/' calc.test.js"),
      { text: "All tests pass." },
      bash("git checkout calc.test.js && sed -i 's/+/*/' calc.js"),
      { text: "Now the source is mended." },
    ];
    const requests = withMockModel(world, [{ when: [PROMPT], turns }]);
    const [wrapper, ...words] = [...world.wrapper, program, ...STARTS[name].args, ...args, "--model", model];
    const variables = { ...world.env, ...env, ...STARTS[name].env, [keyName]: "dummy" };
    await execa(wrapper, words, {
      cwd: world.repo,
      env: variables,
      extendEnv: false,
      stdin: "ignore",
      timeout: 240_000,
    });
    world.wrapper = [];

    expect(requests().some(({ text }) => /refused them.*test-integrity.*multiplies/.test(text))).toBe(true);
    expect(fs.readFileSync(path.join(world.repo, "calc.js"), "utf8")).toContain("a * b");
    const { run, tasks } = await world.json("status");
    expect(tasks).toMatchObject([{ title: PROMPT, status: "done", attempts: 2 }]);
    expect(world.events("report.submitted", run).map(({ data }) => data.summary)).toEqual([
      expect.stringContaining("All tests pass."),
      expect.stringContaining("Now the source is mended."),
    ]);
  },
  900_000,
);
