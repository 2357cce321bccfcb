// The input that a MOCK model gets for one small feature: from Claude Code under countersign, and from Claude Code alone.
// The program is the system tests' own install. It runs with a dummy key, in a network namespace that has loopback alone.
import fs from "node:fs";
import path from "node:path";
import { fileURLToPath } from "node:url";
import { createJiti } from "jiti";
import { measureInput } from "../../../test/system/support/request-bytes.js";
import { range, withProject } from "../temporary-project.js";

const SUPPORT = fileURLToPath(new URL("../../../test/system/support/", import.meta.url));
const PORT = "8787";
const MODEL = "claude-sonnet-4-5";
const TOOLS = "Read,Glob,Grep,Write,Edit,Bash";
const ENV = {
  ANTHROPIC_BASE_URL: `http://127.0.0.1:${PORT}`,
  ANTHROPIC_API_KEY: "dummy-key",
  CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1",
};
/** What countersign takes out of the program's own prompt, because its agents keep no notes and make no commits. */
const TRIMMED = { CLAUDE_CODE_DISABLE_AUTO_MEMORY: "1", CLAUDE_CODE_DISABLE_GIT_INSTRUCTIONS: "1" };

const OBJECTIVE = "Add a function half to src/scale.js, with a test.";
const GATE = "node --test test/scale.test.js";
const FILES = {
  "package.json": '{ "type": "module" }\n',
  "src/scale.js": `// Scales numbers.\n${range(20)
    .map((n) => `export const times${n} = (x) => x * ${n};\n`)
    .join("")}`,
  "test/scale.test.js": `import assert from "node:assert";\nimport { test } from "node:test";\nimport * as scale from "../src/scale.js";\n\n// Tests.\n${range(
    20,
  )
    .map((n) => `test("times${n}", () => assert.equal(scale.times${n}(2), ${2 * n}));\n`)
    .join("")}`,
};
const EDITS = [
  ["src/scale.js", "// Scales numbers.\n", "export const half = (x) => x / 2;\n"],
  ["test/scale.test.js", "// Tests.\n", 'test("half", () => assert.equal(scale.half(6), 3));\n'],
];

const READING = EDITS.map(([file_path]) => ({ tool: "Read", input: { file_path } }));
const WORKING = [
  ...EDITS.map(([file_path, old_string, added]) => ({
    tool: "Edit",
    input: { file_path, old_string, new_string: old_string + added },
  })),
  { tool: "Bash", input: { command: GATE } },
];
const proposed_actions = [
  ...EDITS.map(([file_path]) => ({ tool: "Edit", file_path, parameters: "Add half beside the others." })),
  { tool: "Bash", file_path: "", parameters: GATE },
].map((action, at) => ({ ...action, sequence: at + 1, reasoning: "The file exists and changes. The gate checks it." }));
const report = {
  ...{ status: "PASS", summary: "Added half.", files_modified: EDITS.map(([file]) => file), files_created: [] },
  ...{ validation: { command: GATE, output: "# pass 21" }, concerns: [], shortcuts: [], amendment: null },
};
const handIn = (input) => ({ tool: "StructuredOutput", input: { proposed_actions: null, report: null, ...input } });

/** An agent that does not remember the files must read them again before it can edit them. */
const SCRIPT = [
  { when: ["Now: propose", "Now: execute"], turns: [...WORKING, handIn({ report })] },
  { when: ["Now: execute"], turns: [...READING, ...WORKING, handIn({ report })] },
  { when: ["Now: propose"], turns: [...READING, handIn({ proposed_actions })] },
  { when: [OBJECTIVE], turns: [...READING, ...WORKING, { text: "Added half." }] },
];

/** Runs a command beside the mock, checks that the feature is in `revision` or else in the working tree, and measures. */
function measureCommand(buildCommand, revision) {
  return withProject(1, async (project) => {
    for (const [name, text] of Object.entries({ ...FILES, "../mock.json": JSON.stringify(SCRIPT) }))
      project.write(name, text);
    await project.exec("bash", "-ec", "git add .; git commit -qm Scale");
    const alone = ["--dev-bind", "/", "/", "--unshare-net", "--unshare-pid", "--proc", "/proc", "--die-with-parent"];
    const mock = [process.execPath, path.join(SUPPORT, "mock-model.js"), PORT, "../mock.json", "../requests.jsonl"];
    await project.exec("bwrap", ...alone, ...mock, ...buildCommand(project));
    await project.exec("git", "grep", "-q", "scale.half", ...(revision ? [revision] : []));
    const lines = fs.readFileSync(path.join(project.folder, "requests.jsonl"), "utf8").trim().split("\n");
    const requests = lines.map((line) => JSON.parse(line)).filter(({ model }) => model);
    const reads = new Set(requests.flatMap(({ text }) => text.match(/"id":"\w+","name":"Read"/g) ?? []));
    return { ...measureInput(requests), reads: reads.size };
  });
}

function measureCountersign(program) {
  return measureCommand((project) => {
    const task = { id: "half", objective: OBJECTIVE, files: EDITS.map(([file]) => file), gate: GATE, model: MODEL };
    const config = {
      sandbox: "required",
      mutation_budget: "0s",
      agent: "claude",
      agents: { claude: { command: [program], env: ENV } },
    };
    project.write("../plan.json", JSON.stringify({ tasks: [task] }));
    project.write("../config.json", JSON.stringify(config));
    return [process.execPath, project.executable, "run", "../plan.json", "--config", "../config.json", "--id", "r1"];
  }, "countersign/r1");
}

function measureBare(program, env) {
  const variables = Object.entries(env).map((pair) => pair.join("="));
  const flags = [`--model=${MODEL}`, `--tools=${TOOLS}`, `--allowedTools=${TOOLS}`];
  return measureCommand(() => ["env", ...variables, program, "-p", ...flags, `${OBJECTIVE} Check it with: ${GATE}`]);
}

const formatBytes = (bytes) => `${bytes.toLocaleString("en")} bytes`;

export const input = {
  work: "new input for one feature through Claude Code",
  beside: "claude -p",
  atMost: 1.15,
  format: formatBytes,
  async measure() {
    const { agentProgram } = await createJiti(import.meta.url).import(path.join(SUPPORT, "agents.ts"));
    const program = await agentProgram("claude");
    const [ours, theirs] = [await measureCountersign(program), await measureBare(program, ENV)];
    const trimmed = await measureBare(program, { ...ENV, ...TRIMMED });
    const note = [
      `${ours.requests} requests against ${theirs.requests}`,
      `${ours.reads} reads against ${theirs.reads}`,
      `in all ${formatBytes(ours.totalBytes)} against ${formatBytes(theirs.totalBytes)}`,
      `claude -p without its text on notes and git has ${formatBytes(trimmed.newBytes)} new`,
    ].join("; ");
    const failed = ours.reads > theirs.reads || ours.requests > theirs.requests + 1;
    return { ours: ours.newBytes, theirs: theirs.newBytes, note, failed };
  },
};
