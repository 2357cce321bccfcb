// Tells an edited file from one that git calls modified in every fresh clone, because storing it again would give other
// bytes. That is so for a file committed with CRLF before its `text` rule, or before its LFS rule.
import { createHash } from "node:crypto";
import fs from "node:fs";
import path from "node:path";
import { pipeline } from "node:stream/promises";
import { isReachable, lstatIfThere } from "../system/trees.js";
import type { WorkTree } from "./work-tree.js";

const OWNER_EXECUTES = 0o100;

const locate = (folder: string, name: string): Buffer =>
  Buffer.concat([Buffer.from(`${folder}/`), Buffer.from(name, "latin1")]);

async function hashFile(file: Buffer): Promise<string> {
  const hash = createHash("sha256");
  await pipeline(fs.createReadStream(file), hash);
  return hash.digest("hex");
}

async function areEqualFiles(one: Buffer, other: Buffer): Promise<boolean> {
  const [first, second] = [lstatIfThere(one), lstatIfThere(other)];
  if (!first?.isFile() || !second?.isFile() || first.size !== second.size) return false;
  if ((first.mode & OWNER_EXECUTES) !== (second.mode & OWNER_EXECUTES)) return false;
  return (await hashFile(one)) === (await hashFile(other));
}

/** Finds those of these tracked files that are just as git would check them out. Names are bytes, carried as latin1. */
export async function findUntouched(
  { git, tree, own }: Pick<WorkTree, "git" | "tree" | "own">,
  names: readonly string[],
): Promise<Set<string>> {
  const untouched = new Set<string>();
  const files = names.filter((name) => isReachable(tree, name, "latin1") && lstatIfThere(locate(tree, name))?.isFile());
  if (files.length === 0) return untouched;
  const folder = path.join(own, "fresh");
  try {
    const input = Buffer.from(`${files.join("\0")}\0`, "latin1");
    await git.run(["checkout-index", "--force", `--prefix=${folder}/`, "-z", "--stdin"], { input });
    for (const name of files) if (await areEqualFiles(locate(tree, name), locate(folder, name))) untouched.add(name);
    return untouched;
  } finally {
    fs.rmSync(folder, { recursive: true, force: true });
  }
}

/** Lists the tracked files that were edited or deleted since they were checked out. */
export async function listModified(files: WorkTree): Promise<string[]> {
  const listing = await files.git.runForBytes(["ls-files", "-z", "--modified"]);
  const names = listing.toString("latin1").split("\0").slice(0, -1);
  const untouched = await findUntouched(files, names);
  return names.filter((name) => !untouched.has(name)).map((name) => Buffer.from(name, "latin1").toString());
}
