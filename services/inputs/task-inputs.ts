// Checks that each task's `inputs` exist before the run starts.
import fs from "node:fs";
import path from "node:path";
import picomatch from "picomatch";
import { matchesAny } from "../../src/base/paths/globs.js";
import { type Document, createProblem } from "../../src/documents/document.js";
import type { Problem } from "../../src/documents/problems.js";
import type { Task } from "../../src/model/task.js";
import { toRootRelative } from "../config/user-files.js";
import { resolveConfigPath } from "./settings.js";

function exists(root: string, input: string): boolean {
  if (fs.existsSync(resolveConfigPath(root, input))) return true;
  const { isGlob, base, glob } = picomatch.scan(input);
  const folder = resolveConfigPath(root, base || ".");
  if (!isGlob || !fs.existsSync(`${folder}/`)) return false;
  const names = fs.readdirSync(folder, { encoding: "utf8", recursive: /\/|\*\*/.test(glob) });
  return names.some((name) => matchesAny([glob], path.normalize(name)));
}

/** Lists the inputs that lie inside the repository, relative to its root. A glob stands for its folder. */
export function listInputNames(tasks: readonly Task[], root: string): string[] | undefined {
  const places = tasks.flatMap(({ inputs = [] }) => inputs).map((input) => picomatch.scan(input).base);
  const names = places.flatMap((place) => toRootRelative(root, resolveConfigPath(root, place)) || []);
  return names.length > 0 ? [...new Set(names)] : undefined;
}

export function findMissingInputs(tasks: readonly Task[], document: Document, root: string): Problem[] {
  return tasks.flatMap(({ id, inputs = [], omitted }, index) =>
    (omitted === undefined ? inputs.filter((input) => !exists(root, input)) : []).map((input) => {
      const message = `task "${id}" needs the input ${input}, which does not exist. Provide it, or remove it from \`inputs\` if an earlier task makes it.`;
      return createProblem(document, ["tasks", index, "inputs"], message);
    }),
  );
}
