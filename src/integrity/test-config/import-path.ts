// Pytest's `pythonpath` says where the source is. Like a dependency, the new source may need the new one.
import { posix } from "node:path";
import { findPythonPathFormat } from "../../runners/config/python.js";
import type { ChangedFile } from "../files.js";
import { classifyFile, getFolder } from "../roles.js";

/** The modules and packages that Python finds in a folder, by name. */
function listModules(paths: readonly string[], folder: string): Set<string> {
  const inside = paths.filter(
    (path) => path.startsWith(folder) && path.endsWith(".py") && classifyFile(path) === "source",
  );
  return new Set(inside.map((path) => path.slice(folder.length).replace(/(\/.*|\.py)$/, "")));
}

/** Whether the folder offers only modules that the project had, and none in place of another. */
function holdsOwnSource(folder: string, { tree, base }: ChangedFile): boolean {
  const offered = [...listModules(tree.paths, folder)];
  const homesOf = (paths: readonly string[], name: string): Set<string> => {
    const homes = paths.flatMap((path) => {
      const at = `/${path.replace(/\.py$/, "/")}`.indexOf(`/${name}/`);
      return at >= 0 && path.endsWith(".py") && classifyFile(path) === "source" ? path.slice(0, at) : [];
    });
    return new Set([...new Set(homes)].filter((home) => !paths.includes(`${home}__init__.py`)));
  };
  const helpsTests = classifyFile(`${folder}x.py`) !== "source";
  const isOwn = (name: string): boolean => homesOf(tree.paths, name).size === 1 && homesOf(base.paths, name).size === 1;
  return !helpsTests && offered.length > 0 && offered.every(isOwn);
}

/** The old config with the new `pythonpath`, if that only leads to the project's own source. */
export function withNewImportPath(file: ChangedFile): string | undefined {
  const { path, tree } = file;
  const format = findPythonPathFormat(path);
  if (!format) return undefined;
  const { before, after } = file.texts;
  const old = format.read(before);
  const fresh = format.read(after)?.filter((folder) => !old?.includes(folder)) ?? [];
  const fromRoot = (folder: string): string => posix.join(getFolder(path), folder, "/").replace(/^\.\/$/, "");
  if (fresh.length === 0 || !fresh.every((folder) => holdsOwnSource(fromRoot(folder), file))) return undefined;
  // Pytest reads one config only, so a new one would switch off another.
  const configuresPytest = (other: string): boolean =>
    other !== path && findPythonPathFormat(other)?.read(tree.read(other) ?? "") !== undefined;
  return old === undefined && tree.paths.some(configuresPytest) ? undefined : format.copy(before, after);
}
