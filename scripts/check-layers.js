// Checks the structure of the source. A folder may import only folders of a lower layer, no file may import itself
// through others, and each exported name has one definition. Imports of types count too.
import fs from "node:fs";
import path from "node:path";
import { fileURLToPath } from "node:url";
import ts from "typescript";

/** The layers, lowest first. docs/internals/architecture.md says what each folder holds. */
export const LAYERS = [
  ["src/base"],
  ["src/shell", "src/agents"],
  ["src/model", "src/documents", "src/languages"],
  ["src/events", "src/config", "src/runners", "src/secrets"],
  ["src/protocol", "src/policies", "src/integrity"],
  ["src/state", "src/plan", "src/briefs", "src/testing", "src/changed-source", "src/transcripts"],
  ["src/projections", "src/fitted", "src/mutants"],
  // The files directly in src/ are the package's entry points.
  ["src", "machines"],
  ["services/system"],
  ["services/config", "services/log", "services/bus", "services/sandbox", "services/parser"],
  ["services/secrets", "services/nats", "services/transcripts"],
  ["services/git", "services/process"],
  ["services/checkouts", "services/code-hosts"],
  ["services/worker", "services/test-reports"],
  ["services/orchestrator", "services/harnesses", "services/policies"],
  ["services/auditor", "services/executor", "services/inputs"],
  ["services/runs"],
  ["services/cluster"],
  ["services/operations"],
  ["services/ui", "services/library"],
  ["services/cli"],
];

function findFolder(file) {
  const [top, second, third] = file.split("/");
  return top === "machines" || third === undefined ? top : `${top}/${second}`;
}

const findLayer = (folder) => LAYERS.findIndex((folders) => folders.includes(folder));

function listImports(file, text) {
  const names = ts.preProcessFile(text).importedFiles.map(({ fileName }) => fileName);
  return names.filter((name) => name.startsWith(".")).map((name) => path.posix.join(path.posix.dirname(file), name));
}

function findLayerProblems(sources) {
  return Object.entries(sources).flatMap(([file, text]) => {
    const folder = findFolder(file);
    if (findLayer(folder) < 0) return `${file}: ${folder} has no layer. Add it to LAYERS in scripts/check-layers.js.`;
    return listImports(file, text)
      .filter((target) => findFolder(target) !== folder && findLayer(findFolder(target)) >= findLayer(folder))
      .map((target) => `${file} imports ${target}, which is not in a lower layer. Move what both need further down.`);
  });
}

function findCycles(sources) {
  const dropEnding = (file) => file.replace(/\.\w+$/, "");
  const imports = new Map(
    Object.entries(sources).map(([file, text]) => [dropEnding(file), listImports(file, text).map(dropEnding)]),
  );
  const visited = new Set();
  function visit(file, importers) {
    if (importers.includes(file)) {
      const cycle = [...importers.slice(importers.indexOf(file)), file].join(" → ");
      return `These files import each other: ${cycle}. Move what they share into a file of its own.`;
    }
    if (visited.has(file)) return [];
    visited.add(file);
    return (imports.get(file) ?? []).flatMap((target) => visit(target, [...importers, file]));
  }
  return [...imports.keys()].flatMap((file) => visit(file, []));
}

function findRepeatedNames(sources) {
  const firstFiles = new Map();
  return Object.entries(sources).flatMap(([file, text]) =>
    [...text.matchAll(/^export (?:async )?(?:function\*?|const|let|class|interface|type) (\w+)/gm)].flatMap(
      ([, name]) => {
        const first = firstFiles.get(name) ?? file;
        firstFiles.set(name, first);
        return first === file ? [] : `${file} and ${first} both export ${name}. Rename one.`;
      },
    ),
  );
}

/** Takes each source file's text by its path, and returns a message for each problem. */
export function findStructureProblems(sources) {
  return [...findLayerProblems(sources), ...findCycles(sources), ...findRepeatedNames(sources)];
}

/** Returns the text of every TypeScript file of the source, by its path from the project's root. */
export function readSources() {
  const root = fileURLToPath(new URL("..", import.meta.url));
  const files = ["src", "machines", "services"].flatMap((top) =>
    fs.readdirSync(path.join(root, top), { recursive: true }).map((name) => `${top}/${name}`),
  );
  const sources = files.filter((file) => /\.tsx?$/.test(file));
  return Object.fromEntries(sources.map((file) => [file, fs.readFileSync(path.join(root, file), "utf8")]));
}

if (process.argv[1] === fileURLToPath(import.meta.url)) {
  const problems = findStructureProblems(readSources());
  for (const problem of problems) console.error(problem);
  if (problems.length > 0) process.exitCode = 1;
}
