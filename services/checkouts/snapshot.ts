// Stores a checkout's files as a tree. File names are bytes, which latin1 carries unchanged.
import fs from "node:fs";
import { buildMarker } from "../../src/secrets/withheld.js";
import { type GitSettings, isOn, readOriginSettings } from "../git/settings.js";
import { knownSecrets, mask } from "../secrets/known.js";
import { isReachable, listParents, lstatIfThere } from "../system/trees.js";
import { findUntouched } from "./modified.js";
import { diffSubmodule, listNewSubmoduleFiles } from "./submodule-changes.js";
import { type Screening, buildReplacement, readStorage } from "./withhold.js";
import type { WorkTree } from "./work-tree.js";

export interface SnapshotRules extends Omit<Screening, "git"> {
  /** Paths that are never part of the work, whatever becomes of `.gitignore`. */
  aside: readonly string[];
}

export type SnapshotSource = Pick<WorkTree, "git" | "origin" | "tree" | "own" | "submodules">;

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
const locateFile = ({ tree }: SnapshotSource, name: string): Buffer =>
  Buffer.concat([Buffer.from(`${tree}/`), toBuffer(name)]);
const MOST_NESTING = 32;

interface Listed {
  name: string;
  isNew: boolean;
  isRepository: boolean;
}

/** Finds the new files that the user's git ignores only because it disregards case. */
async function findIgnoredByCase(
  { git }: SnapshotSource,
  settings: GitSettings,
  names: string[],
): Promise<Set<string>> {
  if (names.length === 0 || !isOn(settings["core.ignorecase"])) return new Set();
  const query = ["-c", "core.ignorecase=true", "check-ignore", "--no-index", "-z", "--stdin"];
  // The prefix keeps a name that starts with a colon from being read as a pattern.
  const { stdout } = await git.tryRun(query, { input: toBuffer(names.map((name) => `./${name}\0`).join("")) });
  return new Set(
    stdout
      .toString("latin1")
      .split("\0")
      .map((name) => name.slice("./".length)),
  );
}

/** Lists the edited and deleted files, and then the new ones, because a file may have become a folder. */
async function listChanged(
  files: SnapshotSource,
  settings: GitSettings,
  aside: ReadonlySet<string>,
): Promise<Listed[]> {
  const listing = await files.git.runForBytes(["ls-files", "-z", "-t", "--modified", "--others", "--exclude-standard"]);
  const listed = Array.from(
    listing.toString("latin1").matchAll(/(.) ([^\0]+?)(\/?)\0/g),
    ([, tag, name = "", slash]) => ({
      name,
      isNew: tag === "?",
      isRepository: slash === "/",
    }),
  ).filter(({ name }) => !aside.has(name));
  const isBelowAside = (name: string): boolean => aside.size > 0 && listParents(name).some((one) => aside.has(one));
  const tracked = listed.filter(({ isNew }) => !isNew);
  const added = listed.filter(({ name, isNew }) => isNew && !isBelowAside(name));
  const [untouched, ignored] = await Promise.all([
    findUntouched(
      files,
      tracked.map(({ name }) => name),
    ),
    findIgnoredByCase(
      files,
      settings,
      added.map(({ name }) => name),
    ),
  ]);
  return [...tracked, ...added].filter(({ name }) => !untouched.has(name) && !ignored.has(name));
}

async function scan(files: SnapshotSource, rules: SnapshotRules): Promise<FileScan> {
  const { git, tree } = files;
  const aside = new Set(rules.aside);
  const settings = await readOriginSettings(files.origin);
  const changed = await listChanged(files, settings, aside);
  const getStorage = await readStorage(
    git,
    settings,
    changed.map(({ name }) => name),
  );
  const found: FileScan = { plain: [], markers: new Map(), nested: [], foreign: [] };
  for (const { name, isNew, isRepository } of changed) {
    // If a link or a file has replaced this file's folder, storing the replacement removes this file.
    if (!isReachable(tree, name, "latin1")) continue;
    const file = locateFile(files, name);
    const stat = lstatIfThere(file);
    const [inName] = isNew ? knownSecrets.find(name) : [];
    const content = stat?.isFile() || stat?.isSymbolicLink();
    const marker =
      stat && content ? await buildReplacement({ ...rules, git }, getStorage(name), file, stat) : undefined;
    if (isRepository) found.nested.push(name);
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
async function store({ git }: SnapshotSource, { plain, markers }: FileScan, start?: string): Promise<string> {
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

/** Works like `takeSnapshot`, but changes no file. A folder that holds a repository of its own is left out. */
export async function takeSnapshotInPlace(files: SnapshotSource, rules: SnapshotRules): Promise<string> {
  return store(files, await scan(files, rules));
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
