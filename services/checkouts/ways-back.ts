// Looks through what `copy` and `link` bring for a way back to the user's tracked files. Where a checkout is not seen
// at the user's own path, a gate would follow it and test those files (I14).
import fs from "node:fs";
import path from "node:path";
import type { Settings } from "../../src/model/settings.js";
import { findNamesIn, listTrackedNames, nameInside } from "../sandbox/user-paths.js";
import { isWithin, resolveLinks } from "../system/paths.js";

export interface WayBack {
  key: "copy" | "link";
  entry: string;
  /** The file that points back, and the tracked file or folder that it points at. Both are relative to the root. */
  file: string;
  target: string;
}

/** Python's lists of folders to import from. A line may be relative to the file. */
const PATH_LISTS = /\.(pth|egg-link)$/;
/** The other files that decide where code is loaded from: editable installs, Yarn's map and installed scripts. */
const LOADERS = [/editable[^/]*\.py$/, /\/\.pnp\.c?js$/, /\/\.?bin\/[^/]+$/];
const MOST_BYTES = 1 << 20;

/** Yields every file and link at or below a path. Links are not followed. */
function* listFiles(file: string, kind: fs.Dirent | fs.Stats): Generator<{ file: string; isLink: boolean }> {
  if (kind.isFile() || kind.isSymbolicLink()) yield { file, isLink: kind.isSymbolicLink() };
  else if (kind.isDirectory() && isReadable(file))
    for (const entry of fs.readdirSync(file, { withFileTypes: true })) yield* listFiles(`${file}/${entry.name}`, entry);
}

function isReadable(file: string): boolean {
  try {
    fs.accessSync(file, fs.constants.R_OK);
    return true;
  } catch {
    return false;
  }
}

/** A relative path leads back only from a linked entry. From a copy, it stays inside the checkout. */
function followPath(root: string, file: string, written: string, key: WayBack["key"]): string[] {
  if (key === "copy" && !path.isAbsolute(written)) return [];
  const real = resolveLinks(path.resolve(path.dirname(file), written));
  return real !== undefined && isWithin(root, real) ? [path.relative(root, real) || "."] : [];
}

function readTargets(root: string, file: string, key: WayBack["key"]): string[] {
  if (!isReadable(file) || fs.statSync(file).size > MOST_BYTES) return [];
  const text = fs.readFileSync(file, "utf8");
  if (text.includes("\0")) return [];
  const lines = PATH_LISTS.test(file) ? text.split(/\r?\n/).filter(Boolean) : [];
  return [...findNamesIn(text, root), ...lines.flatMap((line) => followPath(root, file, line, key))];
}

/** Yields each file of an entry with each name in the user's checkout that it points at. */
function* listPointers(root: string, entry: string, key: WayBack["key"]): Generator<[file: string, target: string]> {
  const top = resolveLinks(path.join(root, entry));
  if (top === undefined) return;
  if (key === "link") yield [entry, nameInside(root, top) ?? entry];
  for (const { file, isLink } of listFiles(top, fs.statSync(top))) {
    let targets: string[] = [];
    if (isLink) targets = followPath(root, file, fs.readlinkSync(file), key);
    else if (file === top || [PATH_LISTS, ...LOADERS].some((kind) => kind.test(file)))
      targets = readTargets(root, file, key);
    for (const target of targets) yield [path.join(entry, path.relative(top, file)), target];
  }
}

export function findWayBack(root: string, settings: Pick<Settings, "copy" | "link">): WayBack | undefined {
  let tracked: Set<string> | undefined;
  for (const key of ["copy", "link"] as const) {
    for (const entry of settings[key] ?? []) {
      tracked ??= listTrackedNames(root);
      for (const [file, target] of listPointers(root, entry, key))
        if (tracked.has(target)) return { key, entry, file, target };
    }
  }
  return undefined;
}
