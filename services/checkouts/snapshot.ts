// Stores a checkout's files as a tree. File names are bytes, which latin1 carries unchanged.
import fs from "node:fs";
import { buildMarker } from "../../src/secrets/withheld.js";
import { knownSecrets, mask } from "../secrets/known.js";
import { isReachable, listParents, lstatIfThere } from "../system/trees.js";
import { diffSubmodule, listNewSubmoduleFiles } from "./submodule-changes.js";
import { type Screening, buildReplacement } from "./withhold.js";
import type { WorkTree } from "./work-tree.js";

export interface SnapshotRules extends Omit<Screening, "git"> {
  /** Paths that are never part of the work, whatever becomes of `.gitignore`. */
  aside: readonly string[];
}

interface FileScan {
  /** The files to store as they are, or to remove. */
  plain: string[];
  markers: Map<string, Buffer>;
  /** Folders that hold a repository of their own. */
  nested: string[];
  /** New files inside submodules. */
  foreign: string[];
}

const toBuffer = (name: string): Buffer => Buffer.from(name, "latin1");
export const toByteString = (name: string): string => Buffer.from(name).toString("latin1");
const locateFile = ({ tree }: WorkTree, name: string): Buffer =>
  Buffer.concat([Buffer.from(`${tree}/`), toBuffer(name)]);
const compareTrackedFirst = (a: string[], b: string[]): number => Number(a[1] === "?") - Number(b[1] === "?");
const MOST_NESTING = 32;

async function scan(files: WorkTree, rules: SnapshotRules): Promise<FileScan> {
  const { git, tree } = files;
  const listing = await git.runForBytes(["ls-files", "-z", "-t", "--modified", "--others", "--exclude-standard"]);
  const aside = new Set(rules.aside);
  const found: FileScan = { plain: [], markers: new Map(), nested: [], foreign: [] };
  // git lists new files first, but a file that has become a folder must be removed before the folder's files are added.
  for (const [, tag, name = "", slash] of [...listing.toString("latin1").matchAll(/(.) ([^\0]+?)(\/?)\0/g)].sort(
    compareTrackedFirst,
  )) {
    if (aside.has(name) || (tag === "?" && aside.size > 0 && listParents(name).some((one) => aside.has(one)))) continue;
    // If a link or a file has replaced this file's folder, storing the replacement removes this file.
    if (!isReachable(tree, name, "latin1")) continue;
    const file = locateFile(files, name);
    const stat = lstatIfThere(file);
    const [inName] = tag === "?" ? knownSecrets.find(name) : [];
    const content = stat?.isFile() || stat?.isSymbolicLink();
    const marker = stat && content ? await buildReplacement({ ...rules, git }, toBuffer(name), file, stat) : undefined;
    if (slash) found.nested.push(name);
    else if (inName) found.markers.set(mask(name), Buffer.from(`${buildMarker({ secret: inName.name })}\n`));
    else if (marker) found.markers.set(name, marker);
    // git can store no pipe or socket.
    else if (!stat || content || stat.isDirectory()) found.plain.push(name);
  }
  for (const [name, { files: inner }] of files.submodules) {
    if (!inner || found.plain.includes(toByteString(name)) || !lstatIfThere(inner.tree)?.isDirectory()) continue;
    const added = (await listNewSubmoduleFiles(files, name, inner)).filter(
      (file) => ![file, ...listParents(file)].some((one) => aside.has(toByteString(one))),
    );
    found.foreign = found.foreign.concat(added.map(toByteString));
    const diff = await diffSubmodule(
      inner,
      added.map((file) => file.slice(name.length + 1)),
    );
    if (diff)
      found.markers.set(toByteString(`${name}.withheld`), Buffer.from(`${buildMarker("submodule")}\n${diff}\n`));
  }
  return found;
}

/** `start` is the tree that the index holds, if that is known. */
async function store({ git }: WorkTree, { plain, markers }: FileScan, start?: string): Promise<string> {
  if (start !== undefined && plain.length + markers.size === 0) return start;
  const update = (flags: string[], lines: string[]): Promise<unknown> =>
    git.run(["update-index", "-z", "--add", "--replace", ...flags], {
      input: toBuffer(lines.map((line) => `${line}\0`).join("")),
    });
  if (plain.length > 0) await update(["--remove", "--stdin"], plain);
  for (const [name, input] of markers)
    await update(["--index-info"], [`100644 ${await git.run(["hash-object", "-w", "--stdin"], { input })}\t${name}`]);
  return git.run(["write-tree"]);
}

/** Stores all files that are not ignored. A file that must be withheld is stored as a marker. */
export async function takeSnapshot(files: WorkTree, rules: SnapshotRules, start?: string): Promise<string> {
  for (let depth = 0; ; depth++) {
    const found = await scan(files, rules);
    if (found.nested.length === 0 || depth === MOST_NESTING) return store(files, found, start);
    // git would store only the id of a commit that is about to vanish. Without their own .git they are plain files.
    for (const name of found.nested) fs.rmSync(locateFile(files, `${name}/.git`), { recursive: true, force: true });
  }
}

/** Returns the tree that `setup` left, and the paths that it made which never count as an agent's work. */
export async function captureBaseline(
  files: WorkTree,
  rules: SnapshotRules,
): Promise<{ tree: string; aside: string[] }> {
  const query = [
    "status",
    "--porcelain",
    "-z",
    "--no-renames",
    "--ignore-submodules",
    "-unormal",
    "--ignored=matching",
  ];
  const [status, found] = await Promise.all([files.git.runForBytes(query), scan(files, rules)]);
  const ignored = status
    .toString("latin1")
    .split("\0")
    .flatMap((entry) => (entry.startsWith("!! ") ? entry.slice(3).replace(/\/$/, "") : []));
  const aside = [...rules.aside, ...ignored, ...found.nested, ...found.foreign, ...found.markers.keys()];
  return { tree: await store(files, { ...found, markers: new Map() }, rules.base), aside };
}
