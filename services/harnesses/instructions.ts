// The repository's and the user's instructions for agents. Most programs find them only along with settings that must
// stay out, so the brief carries them.
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import picomatch from "picomatch";
import { isScalar, isSeq, parseDocument } from "yaml";
import { AGENT_FOLDERS, INSTRUCTION_FILES } from "../../src/agents/index.js";
import { LIMITS } from "../../src/base/limits.js";
import { mayOverlap } from "../../src/base/paths/overlap.js";
import { clip } from "../../src/base/text/clip.js";
import type { Facts, Instruction } from "../../src/briefs/facts.js";
import { listWrittenPaths } from "../../src/model/actions.js";
import type { PhaseJob } from "../../src/protocol/messages.js";
import { isWithin, resolveLinks } from "../system/paths.js";
import { readText } from "./settings-files.js";

const MOST_FILES = 40;
const MOST_NAMED_FILES = 100;

type Work = Pick<PhaseJob, "task" | "approved" | "proposal">;

/** Lists the paths and globs that the task is known to change. */
function listTargets({ task, approved, proposal }: Work): string[] {
  return [...(task.files ?? []), ...listWrittenPaths([...approved, ...(proposal?.proposed_actions ?? [])])];
}

/** Lists the root, the agents' own folders, and each folder on the way to these paths. */
function listFolders(targets: readonly string[]): string[] {
  const ways = targets.map((pattern) => pattern.replace(/[^/]*[*?[{!].*/s, "").split("/"));
  return [
    ...new Set(["", ...AGENT_FOLDERS, ...ways.flatMap((way) => way.map((_, at) => way.slice(0, at + 1).join("/")))]),
  ];
}

/** Returns the globs to which a rule's front matter limits it, if it does. */
function readRulePaths(text: string): string[] | undefined {
  const front = parseDocument(/^---\r?\n(.*?)\r?\n---/s.exec(text)?.[1] ?? "");
  // A glob without quotes is often not valid YAML. Such a rule is taken to apply everywhere.
  const node = front.errors.length === 0 ? front.get("paths") : undefined;
  const paths = isSeq(node) && node.items.every(isScalar) ? node.items : node;
  if (typeof paths === "string") return paths.split(/,(?![^{]*\})/).map((one) => one.trim());
  return Array.isArray(paths) ? paths.map(String) : undefined;
}

/** Reads these files and those that they import, as Claude Code does with `@path`. */
function readWithImports(files: readonly string[], read: (name: string) => string): Instruction[] {
  const names = new Set(files);
  // The files are keyed by their text, because one of them is often a link to another.
  const found = new Map<string, Instruction>();
  for (const name of names) {
    const text = clip(read(name), LIMITS.instructionChars);
    if (text.trim() && !found.has(text)) found.set(text, { path: name, text });
    if (found.size >= MOST_FILES) break;
    for (const [, other = ""] of text.matchAll(/(?:^|\s)@(\S+\.md)\b/g))
      names.add(/^[~/]/.test(other) ? other.replace(/^~/, os.homedir()) : path.join(path.dirname(name), other));
  }
  return [...found.values()];
}

/**
 * Reads the instructions that apply to the task's known paths, and names the others that it could come to need. `own`
 * lists those that only this agent gets: a bare name counts in any folder, like AGENTS.md, and the rest are globs.
 */
export function readInstructions(
  checkout: string,
  tracked: readonly string[],
  work: Work,
  own: readonly string[] = [],
): Pick<Facts, "instructions" | "more_instructions"> {
  const root = resolveLinks(checkout) ?? checkout;
  const read = (name: string): string => readText(path.join(root, name), root);
  const names = [...INSTRUCTION_FILES, ...own.filter((one) => /^[^/*]+$/.test(one))];
  const isOwn = picomatch(own.filter(Boolean), { dot: true });
  const targets = listTargets(work);
  const isRule = (name: string): boolean =>
    name.endsWith(".md") && AGENT_FOLDERS.some((folder) => name.startsWith(`${folder}/rules/`));
  const rules = tracked.filter(isRule).map((name) => ({ name, paths: readRulePaths(read(name)) }));
  const nested = tracked
    .filter((name) => names.includes(path.basename(name)))
    .map((name) => ({ name, paths: [path.dirname(name)] }));
  const wanted = [
    ...listFolders(targets).flatMap((folder) => names.map((name) => path.join(folder, name))),
    ...tracked.filter((name) => own.length > 0 && isOwn(name)),
    ...rules.filter(({ paths }) => !paths || mayOverlap(paths, targets)).map(({ name }) => name),
  ];
  const instructions = readWithImports(wanted, read);
  const isGiven = (name: string): boolean =>
    instructions.length < MOST_FILES ? wanted.includes(name) : instructions.some((one) => one.path === name);
  const others = [...rules, ...nested]
    .filter(({ name, paths = ["**"] }) => !isGiven(name) && mayOverlap(paths, work.task.files ?? ["**"]))
    .map(({ name }) => name);
  // CLAUDE.md is often a link to the AGENTS.md beside it.
  const isLinkToOther = (name: string): boolean => {
    const target = path.relative(root, resolveLinks(path.join(root, name)) ?? root);
    return target !== name && others.includes(target);
  };
  const more = others.slice(0, MOST_NAMED_FILES).filter((name) => !isLinkToOther(name));
  return { instructions, more_instructions: more.length > 0 ? more : undefined };
}

/** Reads the user's own instructions. A folder stands for the rules in it. No link is followed into `closed`. */
export function readPersonalInstructions(
  files: readonly string[],
  closed: readonly string[],
  work: Work,
): Instruction[] {
  // An agent can make links in its own folder, and must not reach the plan that way (I7).
  const read = (name: string): string => {
    const file = resolveLinks(name) ?? "";
    const isOpen = files.includes(file) || !closed.some((one) => isWithin(resolveLinks(one) ?? one, file));
    return file.endsWith(".md") && isOpen ? readText(file) : "";
  };
  const listFiles = (file: string): string[] =>
    fs.existsSync(`${file}/`)
      ? fs
          .readdirSync(file, { recursive: true, encoding: "utf8" })
          .sort()
          .map((name) => path.join(file, name))
      : [file];
  const mayApply = (name: string): boolean =>
    mayOverlap(readRulePaths(read(name)) ?? ["**"], work.task.files ?? ["**"]);
  return readWithImports(files.flatMap(listFiles).filter(mayApply), read).map((one) => ({ ...one, personal: true }));
}
