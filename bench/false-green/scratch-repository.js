// What the measurements share: scratch repositories, the test runners from npm, and the code behind `audit` and `run`.
import fs from "node:fs";
import path from "node:path";
import { fileURLToPath } from "node:url";
import { execaSync } from "execa";
import { auditChange } from "../../dist/services/operations/audit.js";
import { runPlan } from "../../dist/services/operations/run.js";
import { writeFiles } from "./write-files.js";

const ROOT = fileURLToPath(new URL("../..", import.meta.url));
const AGENT = fileURLToPath(new URL("scripted-agent.js", import.meta.url));
/** Checkouts are made below this folder, so they find the packages that are installed in it. */
export const FOLDER = path.join(ROOT, ".cache/false-green");

/** Installs `name@version` packages, unless they are there. */
export function install(folder, packages) {
  const manifest = path.join(folder, "package.json");
  const there = fs.existsSync(manifest) ? (JSON.parse(fs.readFileSync(manifest, "utf8")).dependencies ?? {}) : {};
  if (packages.every((one) => Object.entries(there).some((entry) => entry.join("@") === one))) return;
  fs.mkdirSync(folder, { recursive: true });
  if (!fs.existsSync(manifest)) fs.writeFileSync(manifest, "{}\n");
  execaSync("npm", ["install", "--ignore-scripts", "--save-exact", "--no-audit", "--no-fund", ...packages], {
    cwd: folder,
  });
}

export class Repository {
  constructor(name) {
    this.root = path.join(FOLDER, "repositories", name);
    this.cache = path.join(FOLDER, "checkouts");
    fs.rmSync(this.root, { recursive: true, force: true });
    fs.mkdirSync(this.root, { recursive: true });
    this.git("init", "-qb", "main");
  }

  git(...args) {
    const env = { GIT_CONFIG_GLOBAL: "/dev/null" };
    return execaSync("git", ["-c", "user.name=bench", "-c", "user.email=bench@localhost", ...args], {
      cwd: this.root,
      env,
    }).stdout;
  }

  /** Writes the files, removes those that are null, and commits all there is. */
  commit(files = {}) {
    writeFiles(this.root, files);
    this.git("add", "--all");
    this.git("commit", "-qm", "Change");
    return this.git("rev-parse", "HEAD");
  }

  /** Makes the branches case-0, case-1 and so on from main, in one process. Each change lists paths with their texts. */
  createBranches(changes) {
    const formatFile = ([name, text]) =>
      text === null
        ? `D ${name}\n`
        : `M ${text.startsWith("#!") ? 755 : 644} inline ${name}\ndata ${Buffer.byteLength(text)}\n${text}\n`;
    const formatCommit = (files, index) =>
      `commit refs/heads/case-${index}\ncommitter bench <bench@localhost> 0 +0000\ndata 0\nfrom refs/heads/main\n${files.map(formatFile).join("")}`;
    execaSync("git", ["fast-import", "--quiet"], { cwd: this.root, input: changes.map(formatCommit).join("") });
  }

  /** The verdict, and `gateAlone`: whether only rerunning the gate would have accepted the change. */
  async audit(request) {
    process.env.XDG_CACHE_HOME = this.cache;
    const verdict = await auditChange({ ...request, cwd: this.root });
    return {
      ...verdict,
      gateAlone: verdict.evidence.some(({ kind, exit }) => kind === "gate" && exit === 0),
    };
  }

  /**
   * Runs a plan of one task, with one attempt and no mutants, and returns the task's state. A scripted agent writes
   * `change`. If there are `moreTests`, a scripted challenger writes them.
   */
  async runTask(task, change, moreTests) {
    const save = (name, value) => {
      const file = path.join(this.root, ".git", `${name}.json`);
      fs.writeFileSync(file, JSON.stringify(value));
      return file;
    };
    const script = (files) => ({ harness: "text", command: [process.execPath, AGENT, JSON.stringify(files)] });
    const agents = { first: script(change), second: script(moreTests ?? {}) };
    const challenger = moreTests && "second";
    const config = save("settings", { agents, agent: "first", challenger, mutation_budget: "0s" });
    const plan = save("plan", { tasks: [{ id: "task", mode: "direct", attempts: 1, ...task }] });
    process.env.XDG_CACHE_HOME = this.cache;
    const { view } = await runPlan({ cwd: this.root, plan, config, allowRed: true });
    return view.tasks[0];
  }
}

export function share(part, whole) {
  return `${part} of ${whole}${whole > 0 ? ` (${((100 * part) / whole).toFixed(1)}%)` : ""}`;
}
