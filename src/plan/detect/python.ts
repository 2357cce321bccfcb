// Detects the commands of uv, Poetry and pip. Each setup makes an environment of the checkout's own.
import { parse } from "smol-toml";
import { quoteForShell } from "../../base/text/escape.js";
import { isRecord } from "../../documents/document.js";
import type { Detected, Project } from "./project.js";

const MARKERS = ["uv.lock", "poetry.lock", "pyproject.toml", "setup.py", "pytest.ini", "requirements.txt"];
const REQUIREMENTS = /^((dev|tests?)[-_]requirements|requirements([-_/](dev|tests?|testing))?)\.txt$/;
const FOR_TESTS = /^(tests?|testing)$/;
const TEST_FILE = /(^|\/)(test[^/]*|[^/]*_test)\.py$/;

type Table = Record<string, unknown>;

function readPyproject(project: Project): Table {
  try {
    return parse(project.read("pyproject.toml")?.trim() ?? "");
  } catch {
    // The tool that the setup runs will say what is wrong with the file.
    return {};
  }
}

function getTable(table: Table, ...keys: string[]): Table | undefined {
  let value: unknown = table;
  for (const key of keys) value = isRecord(value) ? value[key] : undefined;
  return isRecord(value) ? value : undefined;
}

const mentionsPytest = (value: unknown): boolean => /\bpytest\b/.test(JSON.stringify(value ?? ""));

/** Lists the extras or dependency groups that the tests need. */
function listForTests(groups: Table = {}): string[] {
  return Object.keys(groups).filter((name) => FOR_TESTS.test(name) || mentionsPytest(groups[name]));
}

function formatFlags(flag: string, values: readonly string[]): string[] {
  return values.map((value) => `${flag} ${quoteForShell(value)}`);
}

function detectUv(pyproject: Table): Detected {
  const extras = listForTests(getTable(pyproject, "project", "optional-dependencies"));
  const groups = listForTests(getTable(pyproject, "dependency-groups")).filter((name) => name !== "dev");
  const setup = [
    "uv sync",
    ...(getTable(pyproject, "tool", "uv", "workspace") ? ["--all-packages"] : []),
    ...formatFlags("--extra", extras),
    ...formatFlags("--group", groups),
  ];
  const declared = [pyproject.project, pyproject["dependency-groups"], getTable(pyproject, "tool", "uv")];
  return { setup: setup.join(" "), test: `uv run${mentionsPytest(declared) ? "" : " --with pytest"} python -m pytest` };
}

/** Poetry refuses to install a project whose package it cannot find. */
function hasPoetryPackage({ files }: Project, pyproject: Table): boolean {
  const poetry = getTable(pyproject, "tool", "poetry") ?? {};
  const name = getTable(pyproject, "project")?.name ?? poetry.name;
  if (poetry.packages !== undefined || poetry["package-mode"] === false || typeof name !== "string") return true;
  const module = name.toLowerCase().replace(/[-_.]+/g, "_");
  return files.some((file) => file.replace(/^src\//, "").split(/\/|\.py$/)[0] === module);
}

function detectPoetry(project: Project, pyproject: Table): Detected {
  const poetry = getTable(pyproject, "tool", "poetry") ?? {};
  const extras = listForTests(getTable(pyproject, "project", "optional-dependencies") ?? getTable(poetry, "extras"));
  const groups = { ...getTable(poetry, "group"), ...getTable(pyproject, "dependency-groups") };
  const optional = listForTests(groups).filter((name) => getTable(poetry, "group", name)?.optional === true);
  const install = [
    "poetry install",
    ...(hasPoetryPackage(project, pyproject) ? [] : ["--no-root"]),
    ...formatFlags("--extras", extras),
    ...formatFlags("--with", optional),
  ].join(" ");
  const setup = mentionsPytest([pyproject.project, groups, poetry])
    ? install
    : `${install} && poetry run pip install pytest`;
  return { setup, test: "poetry run python -m pytest" };
}

/** Lists the packages of the dependency groups for tests. Only a recent pip can install a group by its name. */
function listGroupPackages(pyproject: Table): string[] {
  const groups = getTable(pyproject, "dependency-groups") ?? {};
  return listForTests(groups)
    .flatMap((name) => groups[name])
    .filter((entry) => typeof entry === "string");
}

function detectPip(project: Project, pyproject: Table): Detected {
  const isPackage =
    project.files.includes("setup.py") || (pyproject["build-system"] ?? pyproject.project) !== undefined;
  const extras = listForTests(getTable(pyproject, "project", "optional-dependencies"));
  const requirements = project.files.filter((file) => REQUIREMENTS.test(file));
  const wanted = [
    ...formatFlags("-r", requirements),
    ...formatFlags("-e", isPackage ? [extras.length > 0 ? `.[${extras.join()}]` : "."] : []),
    ...[...new Set([...listGroupPackages(pyproject), "pytest"])].map(quoteForShell),
  ];
  return {
    setup: `python3 -m venv .venv && .venv/bin/pip install ${wanted.join(" ")}`,
    test: ".venv/bin/python -m pytest",
  };
}

/** The gate is always pytest, which also runs tests that were written for unittest. */
export function detectPython(project: Project): Detected | undefined {
  const { files } = project;
  const markers = MARKERS.filter((file) => files.includes(file));
  // Projects in other languages keep a requirements.txt for their docs and tools.
  if (
    markers.every((file) => file === "requirements.txt") &&
    !(markers[0] && files.some((file) => TEST_FILE.test(file)))
  )
    return undefined;
  const pyproject = readPyproject(project);
  if (files.includes("uv.lock")) return detectUv(pyproject);
  if (files.includes("poetry.lock") || getTable(pyproject, "tool", "poetry")) return detectPoetry(project, pyproject);
  return getTable(pyproject, "tool", "uv") ? detectUv(pyproject) : detectPip(project, pyproject);
}
