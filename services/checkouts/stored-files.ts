// Stores what `setup` made as a list of entries and a folder of contents, each named by its hash. Nothing ever writes to
// a stored content, so copies share it through hard links. A checkout never gets such a link, because it may write (I7).
import { createHash } from "node:crypto";
import fs from "node:fs";
import path from "node:path";
import * as z from "zod";
import { createPacer } from "../system/pacer.js";
import { findsText, lstatIfThere, walk } from "../system/trees.js";

const entrySchema = z.object({
  name: z.string(),
  kind: z.enum(["folder", "file", "link"]),
  mode: z.number(),
  mtimeMs: z.number(),
  /** A file's hash, or a link's target. */
  content: z.string(),
});
export type StoredEntry = z.infer<typeof entrySchema>;
/** Every checkout reads a long list, so the schema is compiled. */
const entriesSchema = z.compile(z.array(entrySchema));

const locateList = (folder: string): string => path.join(folder, "entries.json");
export const locateContent = (folder: string, hash: string): string => `${folder}/contents/${hash}`;

/** Lists a copy's entries. Each folder comes before what is in it. */
export function readEntries(folder: string): StoredEntry[] {
  return entriesSchema.parse(JSON.parse(fs.readFileSync(locateList(folder), "utf8")));
}

/** A stamp says that a file has some content. It holds until the file's ctime changes, which no process can set back. */
export const stampFile = ({ ino, ctimeMs }: fs.Stats, hash: string): string => `${ino} ${ctimeMs} ${hash}`;

/** Makes a clone where the disk can, and a plain copy elsewhere. */
export function cloneFile(from: string, to: string): Promise<void> {
  return fs.promises.copyFile(from, to, fs.constants.COPYFILE_FICLONE);
}

/**
 * Stores the files and folders of these names, and returns the stamps of their files. A content that one of the
 * `earlier` copies has takes no more room.
 */
export async function storeFiles(
  tree: string,
  names: readonly string[],
  folder: string,
  earlier: readonly string[],
): Promise<string[]> {
  const [entries, stamps]: [StoredEntry[], string[]] = [[], []];
  const [pace, buffer] = [createPacer(), Buffer.allocUnsafe(1 << 20)];
  fs.mkdirSync(locateContent(folder, ""), { recursive: true });
  for (const name of names) {
    for (const [file, stat] of walk(`${tree}/${name}`)) {
      await pace();
      const entry = { name: file.slice(tree.length + 1), mode: stat.mode, mtimeMs: stat.mtimeMs };
      if (stat.isDirectory()) entries.push({ ...entry, kind: "folder", content: "" });
      else if (stat.isSymbolicLink()) entries.push({ ...entry, kind: "link", content: fs.readlinkSync(file) });
      else if (stat.isFile()) {
        const hash = await hashFile(file, buffer, pace);
        const stored = locateContent(folder, hash);
        if (!fs.existsSync(stored) && !earlier.some((one) => tryLink(locateContent(one, hash), stored, stat.size)))
          await cloneFile(file, stored);
        entries.push({ ...entry, kind: "file", content: hash });
        stamps.push(stampFile(stat, hash));
      }
    }
  }
  fs.writeFileSync(locateList(folder), JSON.stringify(entries));
  return stamps;
}

async function hashFile(file: string, buffer: Buffer, pace: () => Promise<void>): Promise<string> {
  const [hash, handle] = [createHash("sha256"), fs.openSync(file, "r")];
  try {
    for (let bytes; (bytes = fs.readSync(handle, buffer)) > 0; await pace()) hash.update(buffer.subarray(0, bytes));
  } finally {
    fs.closeSync(handle);
  }
  return hash.digest("hex");
}

function tryLink(from: string, to: string, size: number): boolean {
  try {
    // Contents are not synced to disk, so a power cut may have left one empty.
    if (lstatIfThere(from)?.size !== size) return false;
    fs.linkSync(from, to);
    return true;
  } catch {
    // The earlier copy has just been removed, or the disk has no hard links.
    return false;
  }
}

/** Whether a text appears in any file or link of a copy. Returns true when in doubt. */
export async function mentions(folder: string, text: string): Promise<boolean> {
  const isInLink = readEntries(folder).some(({ kind, content }) => kind === "link" && content.includes(text));
  return isInLink || findsText(locateContent(folder, ""), text);
}
