// Installs the dependencies and builds dist/, each only when it is out of date. Prints to standard error alone.
import { spawnSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { fileURLToPath } from "node:url";

const root = fileURLToPath(new URL("..", import.meta.url));
const at = (...parts) => path.join(root, ...parts);
const readJson = (file) => (fs.existsSync(file) ? JSON.parse(fs.readFileSync(file, "utf8")) : undefined);
const modified = (file) => fs.statSync(file, { throwIfNoEntry: false })?.mtimeMs ?? 0;

function run(program, args) {
  const { status, error } = spawnSync(program, args, { cwd: root, stdio: ["ignore", 2, 2] });
  if (error) console.error(`Could not run ${program}: ${error.message}`);
  if (status !== 0) process.exit(status ?? 1);
}

const { dependencies, devDependencies } = readJson(at("package.json"));
const missing = Object.entries({ ...dependencies, ...devDependencies }).some(
  ([name, version]) => readJson(at("node_modules", name, "package.json"))?.version !== version,
);
// The flags undo what an outer `npm install --global` or `--omit=dev` passes down through the environment.
if (missing) run("npm", ["ci", "--ignore-scripts", "--include=dev", "--global=false", "--prefix", root]);

const sources = ["src", "machines", "services", "scripts"].flatMap((folder) =>
  fs.readdirSync(at(folder), { recursive: true }).map((file) => at(folder, file)),
);
// The stamp is written last, so that an interrupted build is done again.
const stamp = at("dist/.built");
if ([...sources, at("tsconfig.json"), at("package.json")].some((file) => modified(file) > modified(stamp))) {
  const started = new Date();
  run(process.execPath, [at("scripts/build.js")]);
  run(process.execPath, [at("node_modules/typescript/bin/tsc"), "-p", at("tsconfig.api.json")]);
  run(process.execPath, [at("scripts/schemas.js")]);
  fs.writeFileSync(stamp, "");
  fs.utimesSync(stamp, started, started);
}
