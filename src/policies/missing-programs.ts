// Decides whether a task can supply a program that its gate lacks. If it cannot, no attempt could pass, and the
// environment is at fault. In doubt the task gets its attempts.
import { matchesAny, normaliseInsidePath } from "../base/paths/globs.js";
import { declaresDependencies, isLockfile } from "../base/paths/manifests.js";
import type { Task } from "../model/task.js";
import type { MissingProgram } from "../shell/not-found.js";
import { parseShell } from "../shell/parse.js";

export interface ProjectFiles {
  paths: readonly string[];
  /** The scripts of the root's package.json. */
  scripts: Readonly<Record<string, unknown>>;
}

/** What a task has to work with. */
export interface Means extends ProjectFiles {
  /** The command that lacks the program. */
  gate: string;
  task: Pick<Task, "files" | "artifacts">;
  setup?: string;
}

/** These are installed. A task that wrote a program of such a name would be faking it. */
const TOOLS = new Set(
  `node npm npx pnpm yarn bun deno vitest jest mocha ava tap jasmine karma playwright cypress tsc tsx ts-node eslint
   prettier biome c8 nyc turbo nx python python3 pytest tox nox coverage mypy ruff flake8 black pylint uv poetry go
   cargo nextest make cmake ruby bundle rspec rake java mvn gradle dotnet php composer phpunit bats`.split(/\s+/),
);

const DEPENDENCY_FOLDER = /(^|\/)(node_modules|\.?venv|vendor\/bin)\//;
const INSTALLS = /\b(install|ci|sync|uv run|tox|nox)\b/;
const INSTALLS_ON_PATH = /\b(pip3?|gem|conda|cargo install|go install|global)\b| -g\b/;
const FINDS_OWN_COMMANDS = /\bPATH=|(^|[\s;&(])(source|\.|eval) /;

function mayChange({ task }: Means, path: string): boolean {
  return task.files === undefined || matchesAny([...task.files, ...(task.artifacts ?? [])], path);
}

/** Whether the gate's own shell looks for the name, and looks only on the PATH that it was given. */
function isSoughtOnPath({ gate }: Means, { kind, name }: MissingProgram): boolean {
  if (kind !== "command" || FINDS_OWN_COMMANDS.test(gate)) return false;
  return parseShell(gate).commands.some(({ path, wrappers }) => path === name && wrappers.length === 0);
}

/** A gate runs in a clean checkout, so a dependency gets there only if a manifest names it and a command installs it. */
function mayInstall(means: Means, missing: MissingProgram): boolean {
  const { gate, task, setup, paths } = means;
  if (setup === undefined && !INSTALLS.test(gate)) return false;
  if (isSoughtOnPath(means, missing) && !INSTALLS_ON_PATH.test(`${setup ?? ""}\n${gate}`)) return false;
  const manifests = [...paths, ...(task.files ?? []), "package.json"].filter(declaresDependencies);
  return manifests.some((path) => !isLockfile(path) && mayChange(means, path));
}

function mayWriteFile(means: Means, name: string): boolean {
  // An earlier command of the gate may build the file, or move to another folder.
  const [first] = parseShell(means.gate).commands;
  if (first?.path !== name && !first?.args.includes(name)) return true;
  const path = normaliseInsidePath(name);
  return path !== undefined && mayChange(means, path);
}

/** Whether a package script starts the program, and so finds it only if it is installed. */
function isSoughtByScript(means: Means, missing: MissingProgram): boolean {
  const scripts = Object.values(means.scripts).filter((script) => typeof script === "string");
  return scripts.some((script) => isSoughtOnPath({ ...means, gate: script }, missing));
}

function mayWriteProgram(means: Means, missing: MissingProgram): boolean {
  const { kind, name } = missing;
  if (TOOLS.has(name) || isSoughtOnPath(means, missing)) return false;
  // A command that a shell script calls may be a function or a program anywhere in the task's files.
  if (kind === "command") return FINDS_OWN_COMMANDS.test(means.gate) || !isSoughtByScript(means, missing);
  const [top = name] = name.split(".");
  const places = ["", "src/"].flatMap((folder) => [`${folder}${top}.py`, `${folder}${top}/__main__.py`]);
  return places.some((path) => mayChange(means, path)) || (means.task.files ?? []).some((glob) => glob.includes(top));
}

export function maySupply(means: Means, missing: MissingProgram): boolean {
  if (missing.kind !== "file") return mayInstall(means, missing) || mayWriteProgram(means, missing);
  return DEPENDENCY_FOLDER.test(missing.name) ? mayInstall(means, missing) : mayWriteFile(means, missing.name);
}

/** Says what a person can do about a program that no task can supply. */
export function describeCure({ kind, name }: MissingProgram, setup: string | undefined): string {
  if (kind === "file" && !DEPENDENCY_FOLDER.test(name)) {
    return `Commit ${name}, list it under \`copy\` in the config, or add it to the \`files\` of the task or of one that it needs.`;
  }
  const bySetup =
    setup === undefined ? "give the plan a `setup` that installs it, such as `npm ci`" : "make `setup` install it";
  return `Gates run in a clean checkout. Install ${name} on this machine, or ${bySetup}.`;
}
