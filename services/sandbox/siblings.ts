// A sandbox has a /tmp of its own. For a repository that lies directly in /tmp, that would hide `../sibling`.
import path from "node:path";
import { askGit } from "./user-paths.js";

const SIBLING = /(?<![\w./-])\.\.\/(\w[\w.-]*)/g;
const linesByRoot = new Map<string, string>();

/** Lists the paths in /tmp that these texts, or the tracked files at the repository's root, name as its siblings. */
export function listSiblingsInTemporary(root: string, texts: readonly string[]): string[] {
  if (path.dirname(root) !== "/tmp") return [];
  const lines = linesByRoot.get(root) ?? askGit(root, ["grep", "-IhF", "--max-depth=0", "-e", "../", "--", "."]);
  linesByRoot.set(root, lines);
  return Array.from([lines, ...texts].join("\n").matchAll(SIBLING), ([, name]) => `/tmp/${name}`);
}
