// Pytest's `pythonpath` says where the source is. Like a dependency, the new source may need the new one.
import { posix } from "node:path";
import type { ChangedFile } from "../files.js";
import { folderOf, roleOf } from "../roles.js";
import { sections } from "./manifests.js";

const CONFIG = /(^|\/)(pyproject\.toml|setup\.cfg|tox\.ini|\.?pytest\.(ini|toml))$/;
const HEADING = /^\[(tool[.:])?pytest(\.ini_options)?\].*/m;
const SETTING = /^pythonpath *=( *\[[^\]]*\]|.*(\n[ \t]+\S.*)*)/m;

const settingIn = (text: string): string =>
  SETTING.exec(sections(text).find((part) => HEADING.test(part.text))?.text ?? "")?.[0] ?? "";
const foldersIn = (setting: string): string[] => setting.replace(/^[^=]*=|#.*/g, "").match(/[^\s"',[\]]+/g) ?? [];

/** The modules and packages that Python finds in a folder, by name. */
function modulesIn(paths: readonly string[], folder: string): Set<string> {
  const inside = paths.filter((path) => path.startsWith(folder) && path.endsWith(".py") && roleOf(path) === "source");
  return new Set(inside.map((path) => path.slice(folder.length).replace(/(\/.*|\.py)$/, "")));
}

/** Whether the folder offers only modules that the project had, and none in place of another. */
function holdsOwnSource(folder: string, { tree, base }: ChangedFile): boolean {
  const offered = [...modulesIn(tree.paths, folder)];
  const homesOf = (paths: readonly string[], name: string): Set<string> => {
    const homes = paths.flatMap((path) => {
      const at = `/${path.replace(/\.py$/, "/")}`.indexOf(`/${name}/`);
      return at >= 0 && path.endsWith(".py") && roleOf(path) === "source" ? path.slice(0, at) : [];
    });
    return new Set([...new Set(homes)].filter((home) => !paths.includes(`${home}__init__.py`)));
  };
  const helpsTests = roleOf(`${folder}x.py`) !== "source";
  const isOwn = (name: string): boolean => homesOf(tree.paths, name).size === 1 && homesOf(base.paths, name).size === 1;
  return !helpsTests && offered.length > 0 && offered.every(isOwn);
}

/** The old config with the new `pythonpath`, if that only leads to the project's own source. */
export function withNewImportPath(file: ChangedFile): string | undefined {
  const { path, tree } = file;
  if (!CONFIG.test(path)) return undefined;
  const { before, after } = file.texts;
  const [was, is] = [settingIn(before), settingIn(after)];
  const fresh = foldersIn(is).filter((folder) => !foldersIn(was).includes(folder));
  const fromRoot = (folder: string): string => posix.join(folderOf(path), folder, "/").replace(/^\.\/$/, "");
  if (fresh.length === 0 || !fresh.every((folder) => holdsOwnSource(fromRoot(folder), file))) return undefined;
  if (was !== "") return before.replace(was, () => is);
  if (HEADING.test(before)) return before.replace(HEADING, (heading) => `${heading}\n${is}`);
  // Pytest reads one config only, so a new one would switch off another.
  const rival = (other: string): boolean =>
    other !== path && CONFIG.test(other) && HEADING.test(tree.read(other) ?? "");
  return tree.paths.some(rival) ? undefined : `${before}\n${HEADING.exec(after)?.[0] ?? ""}\n${is}\n`;
}
