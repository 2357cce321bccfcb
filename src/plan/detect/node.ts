// Detects the commands of npm, pnpm, Yarn and Bun.
import { isRecord } from "../../documents/document.js";
import { parseAgentJson } from "../../model/agent-output.js";
import type { Detected, Project } from "./project.js";

interface Manager {
  program: string;
  lockfiles: string[];
  /** The arguments that install with a lockfile and without one, and that run the tests of one package and of all. */
  locked: string;
  unlocked: string;
  test: string;
  testAll: string;
}

const NPM: Manager = {
  program: "npm",
  lockfiles: ["package-lock.json", "npm-shrinkwrap.json"],
  locked: "ci",
  unlocked: "install --no-package-lock",
  test: "test",
  testAll: "test --workspaces --if-present",
};
const FROZEN = { locked: "install --frozen-lockfile", unlocked: "install", test: "test" };
const YARN: Manager = { ...FROZEN, program: "yarn", lockfiles: ["yarn.lock"], testAll: "workspaces run test" };
const YARN_BERRY: Manager = { ...YARN, locked: "install --immutable", testAll: "workspaces foreach --all run test" };
const MANAGERS: Manager[] = [
  { ...FROZEN, program: "pnpm", lockfiles: ["pnpm-lock.yaml"], testAll: "--recursive test" },
  YARN,
  {
    ...FROZEN,
    program: "bun",
    lockfiles: ["bun.lock", "bun.lockb"],
    test: "run test",
    testAll: "run --filter '*' test",
  },
  NPM,
];

function readManifest(project: Project, file: string): Record<string, unknown> {
  return parseAgentJson(project.read(file)?.trim() ?? "") ?? {};
}

function hasTests({ scripts }: Record<string, unknown>): boolean {
  return isRecord(scripts) && typeof scripts.test === "string" && !scripts.test.includes("no test specified");
}

function hasLockfile({ files }: Project, { lockfiles }: Manager): boolean {
  return lockfiles.some((file) => files.includes(file));
}

/** `pinned` is the manifest's `packageManager`, which decides when there are lockfiles of several. */
function chooseManager(project: Project, pinned: string): Manager {
  const manager =
    MANAGERS.find(({ program }) => pinned.startsWith(`${program}@`)) ??
    MANAGERS.find((one) => hasLockfile(project, one)) ??
    NPM;
  const isBerry = /^yarn@(?!1\.)/.test(pinned) || project.read("yarn.lock")?.includes("\n__metadata:");
  return manager === YARN && isBerry ? YARN_BERRY : manager;
}

/** Corepack comes with Node and fetches the pinned version. An installed Yarn 1 refuses to stand in for a later one. */
function chooseProgram(project: Project, manager: Manager, pinned: string): string {
  const { program } = manager;
  const isBundled = project.read(".yarnrc.yml")?.includes("yarnPath");
  const needsCorepack = !project.hasProgram(program) || (manager === YARN_BERRY && pinned !== "" && !isBundled);
  return needsCorepack && ["pnpm", "yarn"].includes(program) && project.hasProgram("corepack")
    ? `corepack ${program}`
    : program;
}

export function detectNode(project: Project): Detected | undefined {
  const manifest = readManifest(project, "package.json");
  const isWorkspace = manifest.workspaces !== undefined || project.files.includes("pnpm-workspace.yaml");
  const members = isWorkspace ? project.files.filter((file) => file.endsWith("/package.json")) : [];
  if (!hasTests(manifest) && !members.some((file) => hasTests(readManifest(project, file)))) return undefined;

  const pinned = typeof manifest.packageManager === "string" ? manifest.packageManager : "";
  const manager = chooseManager(project, pinned);
  const program = chooseProgram(project, manager, pinned);
  const test = `${program} ${hasTests(manifest) ? manager.test : manager.testAll}`;
  if (hasLockfile(project, manager)) return { test, setup: `${program} ${manager.locked}` };
  const needsInstall = isWorkspace || manager === YARN_BERRY || (manifest.dependencies ?? manifest.devDependencies);
  return { test, setup: needsInstall ? `${program} ${manager.unlocked}` : undefined };
}
