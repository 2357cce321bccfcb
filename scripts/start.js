// `npm start` runs the demo. With arguments, it runs countersign in the folder where npm was typed.
import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { fileURLToPath } from "node:url";

const executable = fileURLToPath(new URL("../dist/bin/countersign.js", import.meta.url));
const demo = fileURLToPath(new URL("../examples/demo", import.meta.url));

async function countersign(args, options) {
  const child = spawn(process.execPath, [executable, ...args], { stdio: "inherit", ...options });
  // A terminal sends Ctrl-C to the child as well; this process only waits for it to stop its agents.
  process.on("SIGINT", () => {}).on("SIGTERM", () => child.kill());
  const [code] = await once(child, "exit");
  return code ?? 1;
}

async function runDemo() {
  const folder = fs.mkdtempSync(path.join(os.tmpdir(), "countersign-demo-"));
  fs.cpSync(demo, folder, { recursive: true });
  fs.writeFileSync(path.join(folder, "package.json"), '{ "type": "module" }\n');
  const cwd = path.join(folder, "repository");
  const inherited = Object.entries(process.env).filter(([name]) => !name.startsWith("GIT_"));
  // The user's own git settings, such as signing, have no part in the demo.
  const env = { ...Object.fromEntries(inherited), GIT_CONFIG_GLOBAL: os.devNull, XDG_CACHE_HOME: `${folder}/cache` };
  const steps = [
    "init -qb main",
    "config user.name demo",
    "config user.email demo@example.com",
    "add .",
    "commit -qm Start",
  ];
  for (const step of steps) {
    if (spawnSync("git", step.split(" "), { cwd, env, stdio: "inherit" }).status === 0) continue;
    console.error(`git ${step} failed. The demo needs git 2.38 or later on the PATH.`);
    return 1;
  }
  console.error(`This demo uses a SCRIPTED agent, not a model. Watch for three things:
  1. slug and truncate run side by side, and teaser waits for both.
  2. slug proposes to edit a file that it does not own, and is refused.
  3. truncate claims that all tests pass. They do not, and its second attempt mends that.
`);
  const code = await countersign(["run", "../plan.yaml", "--config", "../countersign.config.yaml"], { cwd, env });
  console.error(`\nThe demo's repository is ${cwd}. To see how the false PASS was caught:`);
  console.error(`  npm start -- -C ${cwd} show truncate --full`);
  return code;
}

const args = process.argv.slice(2);
process.exitCode = await (args.length > 0 ? countersign(args, { cwd: process.env.INIT_CWD }) : runDemo());
