// Copies, compares and removes whole folders, some of which untrusted code has written.
import { createHash } from "node:crypto";
import fs from "node:fs";
import path from "node:path";
import type { Options } from "execa";
import { getErrorCode } from "../../src/base/errors.js";

/** Runs a program that reads no input. execa is loaded only then, because quick commands import this file too. */
async function run(program: string, args: string[], options?: Options): Promise<number | undefined> {
  const { execa } = await import("execa");
  return (await execa(program, args, { stdin: "ignore", ...options })).exitCode;
}

export function lstatIfThere(file: fs.PathLike): fs.Stats | undefined {
  try {
    return fs.lstatSync(file, { throwIfNoEntry: false });
  } catch (error) {
    if (getErrorCode(error) === "ENOTDIR") return undefined;
    throw error;
  }
}

/** Whether every parent folder of `name` is a real folder or is missing. A write through a link could leave `root`. */
export function isReachable(root: string, name: string, encoding: BufferEncoding = "utf8"): boolean {
  for (let end = name.indexOf("/"); end >= 0; end = name.indexOf("/", end + 1)) {
    const stat = lstatIfThere(Buffer.concat([Buffer.from(`${root}/`), Buffer.from(name.slice(0, end), encoding)]));
    if (!stat?.isDirectory()) return stat === undefined;
  }
  return true;
}

/** Whether nothing in `root` has this name, and no link or file is in the way of it. */
export function isMissing(root: string, name: string): boolean {
  return isReachable(root, name) && lstatIfThere(path.join(root, name)) === undefined;
}

/** Removing up to this many entries directly is quicker than starting a process. */
const FEW_ENTRIES = 50;

function isSmall(folder: string): boolean {
  const entries = walk(folder);
  for (let count = 0; count <= FEW_ENTRIES; count++) if (entries.next().done) return true;
  return false;
}

/** Removes a file or a folder, even one that was made read-only, as Go's module folders are. */
export async function removeTree(file: string): Promise<void> {
  const stat = lstatIfThere(file);
  if (!stat?.isDirectory()) return stat && fs.unlinkSync(file);
  try {
    if (isSmall(file)) return fs.rmSync(file, { recursive: true });
  } catch {
    // Fall back to rm and chmod below.
  }
  // rm is several times quicker than Node on a large folder, and reads names that are not UTF-8.
  await run("rm", ["-rf", "--", file]).catch(async () => {
    await run("chmod", ["-R", "u+rwx", file]).catch(() => {});
    await run("rm", ["-rf", "--", file]);
  });
}

const COPY = process.platform === "linux" ? ["-a", "--reflink=auto"] : ["-RPp"];

/** Copies what is in a folder, with modes, times and links. */
export async function copyFolder(from: string, to: string): Promise<void> {
  fs.mkdirSync(to, { recursive: true });
  await run("cp", [...COPY, "--", `${from}/.`, `${to}/`]);
}

/** A file, or a folder and all inside it. Links are not followed. */
export function* walk(file: string): Generator<[file: string, stat: fs.Stats]> {
  const stat = fs.lstatSync(file);
  yield [file, stat];
  if (stat.isDirectory()) for (const name of fs.readdirSync(file)) yield* walk(`${file}/${name}`);
}

/**
 * Returns a value that changes whenever anything at or below `file` does. It relies on ctime, which no process can set
 * back.
 */
export function computeFingerprint(file: string): string | undefined {
  const hash = createHash("sha1");
  try {
    for (const [, { ino, ctimeMs, size }] of walk(file)) hash.update(`${ino} ${ctimeMs} ${size}\n`);
  } catch {
    return undefined;
  }
  return hash.digest("hex");
}

/** Whether a text appears in any file below a folder. Returns true when in doubt. */
export async function findsText(folder: string, text: string): Promise<boolean> {
  return (await run("grep", ["-rqF", "-e", text, folder], { env: { LC_ALL: "C" }, reject: false })) !== 1;
}

export function listParents(name: string): string[] {
  const parent = path.posix.dirname(name);
  return parent === "." || parent === "/" ? [] : [parent, ...listParents(parent)];
}
