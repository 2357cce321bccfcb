// Sets up what an end-to-end test needs: a real repository, a fresh HOME, an empty environment and the built
// executable.
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { pathToFileURL } from "node:url";
import { execa, execaSync } from "execa";
import { onTestFinished } from "vitest";
import { stringify } from "yaml";
import { EXECUTABLE, PROGRAMS, ROOT } from "./programs.js";

const PROTOCOL = pathToFileURL(path.join(ROOT, "examples/demo/agent/protocol.js"));

export function writeFiles(folder, files) {
  for (const [name, text] of Object.entries(files)) {
    fs.mkdirSync(path.dirname(path.join(folder, name)), { recursive: true });
    fs.writeFileSync(path.join(folder, name), text);
  }
}

export function jsonLines(file) {
  const text = fs.existsSync(file) ? fs.readFileSync(file, "utf8") : "";
  return text
    .split("\n")
    .slice(0, -1)
    .map((line) => JSON.parse(line));
}

export async function until(condition, what = String(condition)) {
  const deadline = Date.now() + 60_000;
  while (!(await condition())) {
    if (Date.now() > deadline) throw new Error(`Gave up waiting for ${what}`);
    await new Promise((resolve) => setTimeout(resolve, 25));
  }
}

export const rulesOf = (task) => task.findings.filter(({ severity }) => severity !== "warn").map(({ rule }) => rule);

export class World {
  folder = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), "countersign-test-")));
  repo = path.join(this.folder, "repo");
  home = path.join(this.folder, "home");
  /**
   * A `writable` folder outside the repository. Agents and gates know it as $OUT, and leave files there for the test.
   */
  out = path.join(this.folder, "out");
  env: Record<string, string> = { PATH: PROGRAMS, HOME: this.home, OUT: this.out, GIT_CONFIG_NOSYSTEM: "1" };
  /** Mutants would multiply the runs of every gate, so only the tests that are about them turn them on. */
  settings: Record<string, unknown> = { writable: [this.out], mutation_budget: "0s" };
  /** Words to put before the executable, such as a command that enters a namespace. */
  wrapper: string[] = [];
  executable = EXECUTABLE;
  #started = [];

  /** Makes a repository with one commit of these files. All is removed when the test ends. */
  constructor(files = { "README.md": "# Test\n" }) {
    for (const folder of [this.repo, this.home, this.out]) fs.mkdirSync(folder);
    writeFiles(this.home, { ".gitconfig": "[user]\nname = Test\nemail = test@example.com\n" });
    this.git("init", "-qb", "main");
    this.commit(files);
    this.config({});
    onTestFinished(async () => {
      for (const child of this.#started) child.kill();
      await Promise.all(this.#started);
      if (!process.env.KEEP) fs.rmSync(this.folder, { recursive: true, force: true, maxRetries: 5 });
    });
  }

  git(...args) {
    return execaSync("git", args, { cwd: this.repo, env: this.env, extendEnv: false }).stdout;
  }

  write(files) {
    writeFiles(this.repo, files);
  }

  commit(files, message = "Start") {
    this.write(files);
    this.git("add", "--force", "--", ...Object.keys(files));
    this.git("commit", "-qm", message);
  }

  /** Adds keys to the config, which is not committed. */
  config(keys) {
    this.write({ "countersign.config.json": JSON.stringify(Object.assign(this.settings, keys)) });
    return this;
  }

  /**
   * Makes a function a scripted agent, and the default one. It runs in a process of its own, so it can use only its
   * argument (see examples/demo/agent/protocol.js), `fs` and `sleep`.
   */
  agent(script, name = "scripted", entry = {}) {
    const file = path.join(this.out, `${name}.mjs`);
    fs.writeFileSync(
      file,
      `import fs from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { connect } from ${JSON.stringify(PROTOCOL)};
const agent = await connect();
fs.appendFileSync(${JSON.stringify(path.join(this.out, "briefs.jsonl"))}, JSON.stringify(agent.brief) + "\\n");
await (${script})({ ...agent, fs, sleep });`,
    );
    const agents = {
      ...(this.settings.agents as object),
      [name]: { harness: "jsonl", command: ["node", file], ...entry },
    };
    return this.config({ agent: this.settings.agent ?? name, agents });
  }

  /** Every brief that a scripted agent got. */
  briefs() {
    return jsonLines(path.join(this.out, "briefs.jsonl"));
  }

  plan(plan) {
    this.write({ "plan.yaml": stringify(Array.isArray(plan) ? { tasks: plan } : plan) });
    return this;
  }

  /** Starts the executable. Await it for `{ exitCode, stdout, stderr }`. */
  cli(...args) {
    const [program, ...rest] = [...this.wrapper, process.execPath, this.executable, ...args];
    const child = execa(program, rest, {
      cwd: this.repo,
      env: this.env,
      extendEnv: false,
      reject: false,
      stdin: "ignore",
    });
    this.#started.push(child);
    return child;
  }

  /** Runs a command with --json. Returns the fields that it printed, together with `exit` and `stderr`. */
  async json(...args) {
    const { exitCode, stdout, stderr } = await this.cli(...args, "--json");
    return { exit: exitCode, stderr, ...(stdout ? JSON.parse(stdout) : {}) };
  }

  /** Writes a plan, or a list of tasks, and runs it as r1. */
  run(plan, ...flags) {
    return this.plan(plan).json("run", "plan.yaml", "--id", "r1", ...flags);
  }

  logFile(run = "r1") {
    return path.join(this.repo, ".git/countersign/runs", run, "events.jsonl");
  }

  events(type?, run = "r1") {
    return jsonLines(this.logFile(run)).filter((event) => type === undefined || event.type === type);
  }

  /** A file on the run's branch. */
  landed(file, run = "r1") {
    return this.git("show", `countersign/${run}:${file}`);
  }

  /** The subjects of the commits that the run added, oldest first. */
  subjects(run = "r1") {
    return this.git("log", "--reverse", "--format=%s", `main..countersign/${run}`).split("\n").filter(Boolean);
  }
}
