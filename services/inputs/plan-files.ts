// Finds the files of the plan that a user names: one file, or a folder of them.
import fs from "node:fs";
import path from "node:path";
import { LIMITS } from "../../src/base/limits.js";
import { refuse } from "../../src/documents/problems.js";
import { serialiseBundle } from "../../src/plan/bundle.js";
import { TREE_FILE, isTreeMember } from "../../src/plan/formats/plan-tree.js";
import type { PlanLocation } from "../../src/plan/import/item.js";
import { readUserFile, toCanonicalPath, toDisplayName, toRootRelative } from "../config/user-files.js";

export interface PlanSource {
  /** Absolute. */
  file: string;
  /** A folder's files are bundled into one text. */
  text: string;
  /** The format in which a run has read this plan before. */
  format?: string;
  /** What messages call it, if not by its path. */
  name?: string;
}

const PHASE_FILE = /(?:^|-)PLAN\.md$/;
const TREE_SIGNS = /^(?:children|parent|depends_on|exec_status):|^(?:#+ |\*\*).{0,8}(?:task breakdown|任务分解)/im;
/** How many folders down to look for plans that a tree leaves out. */
const TREE_DEPTH = 3;
/** The one file that holds the tasks of a feature's folder. */
const LISTS = ["tasks.md", "prd.json", "tasks.json", "tasks/tasks.json", "issues.jsonl"];

function isFolder(file: string): boolean {
  return fs.existsSync(file) && fs.statSync(file).isDirectory();
}

/** The names in a folder, in the order of their characters. Those of folders end in a slash. */
function listNames(folder: string): string[] {
  try {
    const entries = fs.readdirSync(folder, { withFileTypes: true });
    return entries.map((entry) => entry.name + (entry.isDirectory() ? "/" : "")).sort();
  } catch {
    return [];
  }
}

/** The Markdown files in a folder, and in those below it down to `depth`. */
function listMarkdownFiles(folder: string, depth: number): string[] {
  const names = listNames(folder).filter((name) => !/^\.|^node_modules\/$/.test(name));
  const below = names.filter((name) => depth > 0 && name.endsWith("/"));
  return [
    ...names.filter((name) => /\.md$/i.test(name)),
    ...below.flatMap((under) => listMarkdownFiles(path.join(folder, under), depth - 1).map((name) => under + name)),
  ];
}

function looksLikeMember(file: string): boolean {
  try {
    return TREE_SIGNS.test(readUserFile(file, "plan"));
  } catch {
    return false;
  }
}

/**
 * Lists the files of a plan tree, followed by files that only look as if they belong to it. The plan reader reports the
 * latter.
 */
function listTreeFiles(folder: string): string[] {
  const members = listMarkdownFiles(folder, 1).filter(isTreeMember);
  if (members.length === 0) return [];
  const others = listMarkdownFiles(folder, TREE_DEPTH).filter(
    (name) => !isTreeMember(name) && !name.startsWith("dropped/"),
  );
  return [...members, ...others.filter((name) => looksLikeMember(path.join(folder, name)))];
}

function bundleFolder(file: string, folder: string, names: readonly string[], named?: string): PlanSource {
  const bytes = names.reduce(
    (sum, name) => sum + (fs.statSync(path.join(folder, name), { throwIfNoEntry: false })?.size ?? 0),
    0,
  );
  if (bytes > LIMITS.planBytes)
    refuse(toDisplayName(folder), `its plans are past the limit of ${LIMITS.planBytes / 2 ** 20} MiB. Split it.`);
  const files = Object.fromEntries(names.map((name) => [name, readUserFile(path.join(folder, name), "plan")]));
  return { file, text: serialiseBundle({ files, named }) };
}

export function readPlanSource(named: string): PlanSource {
  const file = toCanonicalPath(named);
  if (!isFolder(file)) {
    const text = readUserFile(file, "plan");
    const [folder, name] = [path.dirname(file), path.basename(file)];
    const inTree = TREE_FILE.test(name) && TREE_SIGNS.test(text);
    return inTree ? bundleFolder(file, folder, listTreeFiles(folder), name) : { file, text };
  }
  const tree = listTreeFiles(file);
  const members = tree.length > 0 ? tree : listNames(file).filter((name) => PHASE_FILE.test(name));
  if (members.length > 0) return bundleFolder(file, file, members);
  const list = LISTS.map((name) => path.join(file, name)).find((one) => fs.existsSync(one) && !isFolder(one));
  if (list !== undefined) return readPlanSource(list);
  return refuse(
    toDisplayName(file),
    `this folder holds no plan: no NN_slug_plan.md, no *-PLAN.md, and none of ${LISTS.join(", ")}. Name the plan's file.`,
  );
}

/** Describes where a plan lies, for the plan reader. */
export function locatePlan({ file }: PlanSource, root: string): Omit<PlanLocation, "agents"> {
  const folder = isFolder(file) ? file : path.dirname(file);
  const displayPath = (absolutePath: string): string => toRootRelative(root, absolutePath) ?? absolutePath;
  return { path: displayPath(file), folder: displayPath(folder), siblings: listNames(folder) };
}
