// Copies a cached setup into a checkout. A file that the checkout still has, untouched and with the right content, is
// not copied again, even if it came from another install or another run.
import fs from "node:fs";
import path from "node:path";
import * as z from "zod";
import { readIfThere } from "../system/durable.js";
import { createPacer } from "../system/pacer.js";
import { isReachable, lstatIfThere, removeTree } from "../system/trees.js";
import type { Checkout } from "./checkout.js";
import { type Cached, isIntact } from "./setup-cache.js";
import { type StoredEntry, cloneFile, locateContent, readEntries, stampFile } from "./stored-files.js";

/** What the last setup left in the checkout: the names of its outputs, and the stamp of each file. */
const noteSchema = z.object({ outputs: z.array(z.string()), stamps: z.array(z.string()) });
type Note = z.infer<typeof noteSchema>;

const NOTHING: Note = { outputs: [], stamps: [] };
const COPIES_AT_ONCE = 8;

export class SetupOutputs {
  readonly #noteFile: string;
  readonly #parking: string;
  #parked = NOTHING;

  constructor(readonly checkout: Checkout) {
    this.#noteFile = path.join(checkout.folder, "setup.json");
    this.#parking = path.join(checkout.folder, "parked");
  }

  /** Moves the last setup's folders out of the way of a reset. */
  async moveAside(): Promise<void> {
    const { tree } = this.checkout;
    await this.discard();
    try {
      const note = noteSchema.parse(JSON.parse(readIfThere(this.#noteFile) ?? ""));
      fs.mkdirSync(this.#parking);
      note.outputs.forEach((name, index) => {
        if (isReachable(tree, name) && lstatIfThere(path.join(tree, name))?.isDirectory())
          fs.renameSync(path.join(tree, name), path.join(this.#parking, `${index}`));
      });
      this.#parked = note;
    } catch {
      // If the folders cannot be moved, everything is copied from the cache.
    }
    fs.rmSync(this.#noteFile, { force: true });
  }

  /** Undoes `moveAside` after a reset that no setup follows, so that the next restore still finds the files. */
  putBack(): void {
    const { tree } = this.checkout;
    try {
      this.#parked.outputs.forEach((name, index) => {
        const [target, parked] = [path.join(tree, name), path.join(this.#parking, `${index}`)];
        if (isReachable(tree, name) && fs.existsSync(parked)) fs.renameSync(parked, target);
      });
      this.note(this.#parked);
    } catch {
      // If the folders cannot be moved, everything is copied from the cache.
    }
  }

  async discard(): Promise<void> {
    this.#parked = NOTHING;
    await removeTree(this.#parking);
  }

  /** Copies a cached setup into the checkout. If this throws, the checkout must be reset. */
  async restore(cached: Cached): Promise<void> {
    const { tree } = this.checkout;
    const numbers = new Map(this.#parked.outputs.map((name, index) => [name, index]));
    for (const name of cached.outputs) {
      if (!isReachable(tree, name)) throw new Error(`A link or a file is in the way of ${name}.`);
      const [target, parked] = [path.join(tree, name), path.join(this.#parking, `${numbers.get(name) ?? -1}`)];
      await removeTree(target);
      fs.mkdirSync(path.dirname(target), { recursive: true });
      if (fs.existsSync(parked)) fs.renameSync(parked, target);
    }
    const stamps = await matchCopy(tree, cached.folder, new Set(this.#parked.stamps));
    if (!isIntact(cached)) throw new Error("The cache was cleaned meanwhile.");
    this.note({ outputs: cached.outputs, stamps });
  }

  note(note: Note): void {
    fs.writeFileSync(this.#noteFile, JSON.stringify(note));
  }
}

/** Makes the tree's entries exactly those of a stored copy, and returns the stamps of its files. */
async function matchCopy(tree: string, copy: string, known: ReadonlySet<string>): Promise<string[]> {
  const [entries, pace] = [readEntries(copy), createPacer()];
  const wanted = new Set(entries.map(({ name }) => name));
  const [stamps, missing]: [string[], StoredEntry[]] = [[], []];
  for (const entry of entries) {
    await pace();
    const { name, kind, content } = entry;
    const file = `${tree}/${name}`;
    const stat = lstatIfThere(file);
    if (stat && canStay(file, stat, entry, known)) {
      if (kind === "file") stamps.push(stampFile(matchModeAndTime(file, stat, entry), content));
      if (kind === "folder") await removeOthers(file, stat, (inner) => wanted.has(`${name}/${inner}`));
      continue;
    }
    if (stat) await removeTree(file);
    if (kind === "folder") fs.mkdirSync(file);
    else if (kind === "link") fs.symlinkSync(content, file);
    else missing.push(entry);
  }

  const copyFile = async (entry: StoredEntry): Promise<void> => {
    const file = `${tree}/${entry.name}`;
    await cloneFile(locateContent(copy, entry.content), file);
    stamps.push(stampFile(matchModeAndTime(file, fs.lstatSync(file), entry), entry.content));
  };
  while (missing.length > 0) {
    const copies = missing.splice(-COPIES_AT_ONCE).map(copyFile);
    // After a failure the checkout is reset, so no copy may still be under way.
    await Promise.all(copies).finally(() => Promise.allSettled(copies));
  }
  // Folders come last, because filling one changes its time, and its mode may forbid that.
  for (const entry of entries.filter(({ kind }) => kind === "folder").reverse()) {
    await pace();
    matchModeAndTime(`${tree}/${entry.name}`, fs.lstatSync(`${tree}/${entry.name}`), entry);
  }
  return stamps;
}

/** Times are set with less precision than they are read. */
const hasModeAndTime = (stat: fs.Stats, { mode, mtimeMs }: StoredEntry): boolean =>
  stat.mode === mode && Math.abs(stat.mtimeMs - mtimeMs) < 0.01;

function canStay(file: string, stat: fs.Stats, entry: StoredEntry, known: ReadonlySet<string>): boolean {
  if (entry.kind === "folder") return stat.isDirectory();
  if (entry.kind === "link") return stat.isSymbolicLink() && fs.readlinkSync(file) === entry.content;
  // A file with a second name, as in pnpm's store, must not be given another mode or time.
  return known.has(stampFile(stat, entry.content)) && (stat.nlink === 1 || hasModeAndTime(stat, entry));
}

/** Python's bytecode and build tools rely on times, so a file that stays gets the time that a new copy would have. */
function matchModeAndTime(file: string, stat: fs.Stats, entry: StoredEntry): fs.Stats {
  if (hasModeAndTime(stat, entry)) return stat;
  if (stat.mode !== entry.mode) fs.chmodSync(file, entry.mode);
  fs.utimesSync(file, entry.mtimeMs / 1000, entry.mtimeMs / 1000);
  return fs.lstatSync(file);
}

/** Makes a folder writable, and removes what does not belong in it. */
async function removeOthers(folder: string, { mode }: fs.Stats, belongs: (name: string) => boolean): Promise<void> {
  if ((mode & 0o700) !== 0o700) fs.chmodSync(folder, mode | 0o700);
  const others = fs.readdirSync(folder).filter((name) => !belongs(name));
  for (const name of others) await removeTree(`${folder}/${name}`);
  if (others.length > 0 && !fs.readdirSync(folder).every(belongs))
    throw new Error(`Something in ${folder} cannot be removed.`);
}
