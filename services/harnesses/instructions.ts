// The repository's own instructions for agents. Most programs find them only along with the repository's settings,
// which must stay out, so the brief carries them.
import fs from "node:fs";
import path from "node:path";
import { AGENTS, AGENT_FOLDERS } from "../../src/agents/index.js";
import { LIMITS } from "../../src/base/limits.js";
import { clip } from "../../src/base/text/clip.js";
import type { Instruction } from "../../src/briefs/facts.js";
import type { Task } from "../../src/model/task.js";
import { isWithin, resolveLinks } from "../system/paths.js";

const NAMES = ["AGENTS.md", ...AGENTS.flatMap(({ instructionFile }) => instructionFile ?? [])];
const MOST_FILES = 20;

/** Lists the root, the agents' own folders, and each folder on the way to the task's files. */
function listFolders({ files = [] }: Task): string[] {
  const ways = files.map((pattern) => pattern.replace(/[^/]*[*?[{!].*/s, "").split("/"));
  return [
    ...new Set(["", ...AGENT_FOLDERS, ...ways.flatMap((way) => way.map((_, at) => way.slice(0, at + 1).join("/")))]),
  ];
}

export function readInstructions(checkout: string, task: Task): Instruction[] {
  const root = resolveLinks(checkout) ?? checkout;
  const names = new Set(listFolders(task).flatMap((folder) => NAMES.map((name) => path.join(folder, name))));
  // The files are keyed by their text, because one of them is often a link to another.
  const found = new Map<string, Instruction>();
  for (const name of names) {
    const file = resolveLinks(path.join(root, name));
    if (file === undefined || !isWithin(root, file)) continue;
    const stat = fs.statSync(file);
    if (!stat.isFile() || stat.size > LIMITS.planBytes) continue;
    const text = clip(fs.readFileSync(file, "utf8"), LIMITS.instructionChars);
    if (text.trim() && !found.has(text)) found.set(text, { path: name, text });
    if (found.size >= MOST_FILES) break;
    // Claude Code includes another file with `@path`.
    for (const [, other = ""] of text.matchAll(/(?:^|\s)@(\S+\.md)\b/g))
      names.add(path.join(path.dirname(name), other));
  }
  return [...found.values()];
}
