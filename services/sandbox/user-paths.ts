// Finds paths into the user's checkout in a text, and tells which of them git tracks.
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { execaSync } from "execa";
import { getInheritedEnvironment } from "../system/environment.js";
import { resolveLinks } from "../system/paths.js";
import { listParents } from "../system/trees.js";

/** The start of an absolute path, as a shell command, a URL or a message writes it. */
const PATH_START = /(?<![\w./~-])(?:file:\/\/|(~|\$HOME|\$\{HOME\}))?(?=\/[^\s/])/g;
/** The characters at which a path may end. A name can contain them too, so each is tried. */
const PATH_END = /[\s"'`:;,&|<>()[\]{}*?]|\.(?=\s|$)|$/g;
const MOST = { paths: 2000, characters: 1000, ends: 8 };

/** Returns the longest start of a line that is the path of an existing file or folder. */
function readExistingPath(line: string): string | undefined {
  const text = line.replaceAll("\\ ", " ");
  const ends = Array.from(text.matchAll(PATH_END), ({ index }) => index).slice(0, MOST.ends);
  return ends.map((end) => text.slice(0, end)).findLast((file) => fs.existsSync(file));
}

/** Returns the file's name inside `root`, also when its path reaches `root` through a link. The root's name is ".". */
export function nameInside(root: string, file: string): string | undefined {
  const absolute = path.resolve(file);
  const way = [absolute, ...listParents(absolute)].findLast((folder) => resolveLinks(folder) === root);
  return way === undefined ? undefined : path.relative(way, absolute) || ".";
}

/** Lists the existing files and folders of `root` that a text names by absolute path, relative to `root`. */
export function findNamesIn(text: string, root: string): string[] {
  const lines = new Set<string>();
  for (const { 0: start, 1: home, index } of text.matchAll(PATH_START)) {
    const from = index + start.length;
    const [line = ""] = text.slice(from, from + MOST.characters).split("\n", 1);
    if (lines.add(home ? os.homedir() + line : line).size >= MOST.paths) break;
  }
  const files = new Set([...lines].flatMap((line) => readExistingPath(line) ?? []));
  return [...new Set([...files].flatMap((file) => nameInside(root, file) ?? []))];
}

/** Runs a git command that only reads. A worker's folder may be no repository, and then there is no output. */
export function askGit(root: string, args: readonly string[]): string {
  const options = { cwd: root, env: getInheritedEnvironment(), extendEnv: false, reject: false, timeout: 60_000 };
  const { stdout, failed } = execaSync("git", ["-c", "core.fsmonitor=false", ...args], options);
  return failed ? "" : stdout;
}

/** Lists the tracked files of the user's checkout, and every folder that holds one, up to ".". */
export function listTrackedNames(root: string): Set<string> {
  const files = askGit(root, ["ls-files", "-z", "--recurse-submodules"]).split("\0").filter(Boolean);
  return new Set(files.flatMap((name) => [name, ...listParents(name), "."]));
}
