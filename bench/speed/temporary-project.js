// Temporary repositories to measure in, each with a fresh HOME, and so an empty cache.
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { fileURLToPath } from "node:url";
import { execa } from "execa";

export const range = (length) => Array.from({ length }, (_, index) => index);

export async function timed(work) {
  const started = performance.now();
  await work();
  return performance.now() - started;
}

/** Measures the two alternately, so that both run under the same load, and returns the median of each. */
export async function inTurn(times, ours, theirs) {
  const samples = [];
  for (let round = 0; round < times; round++) samples.push([await ours(), await theirs()]);
  const median = (side) => samples.map((pair) => pair[side]).sort((a, b) => a - b)[Math.floor(times / 2)];
  return { ours: median(0), theirs: median(1) };
}

class TemporaryProject {
  folder = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), "countersign-bench-")));
  executable = fileURLToPath(new URL("../../dist/bin/countersign.js", import.meta.url));
  repo = path.join(this.folder, "repo");
  log = path.join(this.repo, ".git/countersign/runs/r1/events.jsonl");

  write(file, text) {
    fs.mkdirSync(path.dirname(path.join(this.repo, file)), { recursive: true });
    fs.writeFileSync(path.join(this.repo, file), text);
  }

  exec(program, ...args) {
    return this.execWithInput("", program, ...args);
  }

  execWithInput(input, program, ...args) {
    const { PATH, NATS_SERVER } = process.env;
    const env = { PATH, NATS_SERVER, HOME: this.folder, GIT_CONFIG_NOSYSTEM: "1" };
    return execa(program, args, { cwd: this.repo, env, extendEnv: false, input });
  }

  node(...args) {
    return this.exec(process.execPath, ...args);
  }

  cli(...args) {
    return this.node(this.executable, ...args);
  }

  /** Runs a plan in the sandbox and returns the milliseconds that it took. Throws unless every task lands. */
  run(plan, config = {}, ...flags) {
    this.write("plan.json", JSON.stringify(plan));
    // Mutants run the project's own gate, so they would measure that and not countersign.
    this.write("countersign.config.json", JSON.stringify({ sandbox: "required", mutation_budget: "0s", ...config }));
    return timed(() => this.cli("run", "plan.json", "--id", "r1", ...flags));
  }

  /** Works like `run`, but in a cluster. The cluster's start is not counted. */
  async runInCluster(clusterFlags, plan, config) {
    await this.cli("cluster", "up", ...clusterFlags);
    try {
      return await this.run(plan, config, "--cluster");
    } finally {
      await this.cli("cluster", "down");
    }
  }
}

const createSourceFiles = (count) =>
  range(count).map((index) => [
    `src/${Math.floor(index / 50)}/${index}.js`,
    `export const value = ${index};\n`.repeat(20),
  ]);

/** Calls `use` with a new repository. `files` are its texts by path, or a number of source files, fifty to a folder. */
export async function withProject(files, use) {
  const project = new TemporaryProject();
  try {
    project.write("../.gitconfig", "[user]\nname = Bench\nemail = bench@example.com\n");
    for (const [file, text] of typeof files === "number" ? createSourceFiles(files) : Object.entries(files))
      project.write(file, text);
    await project.exec(
      "bash",
      "-ec",
      "git init -qb main; git add .; git -c gc.auto=0 commit -qm Start; git gc -q; sync",
    );
    return await use(project);
  } finally {
    if (!process.env.KEEP) fs.rmSync(project.folder, { recursive: true, force: true, maxRetries: 5 });
  }
}
