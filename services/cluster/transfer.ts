// Carries commits, and the Git LFS files that they point to, between repositories that share no disk.
import { createHash, randomUUID } from "node:crypto";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { CannotGoOn } from "../../src/base/errors.js";
import { findLfsStorage, writeBareDirectory } from "../git/git-directory.js";
import { createGitError } from "../git/git.js";
import type { Repository } from "../git/repository.js";
import type { Blobs } from "../log/log.js";
import { PIECE_BYTES, type Pieces } from "../log/pieces.js";
import { readIfThere } from "../system/durable.js";

const LARGEST_POINTER = 1024;

async function sendFile(file: string, blobs: Blobs): Promise<string[]> {
  const names: string[] = [];
  for await (const piece of fs.createReadStream(file, { highWaterMark: PIECE_BYTES }))
    names.push(await blobs.put(piece as Buffer));
  return names;
}

/** Returns the file's SHA-256, once it is on disk. */
async function receiveFile(file: string, pieces: Pieces, blobs: Blobs): Promise<string> {
  const [handle, hash] = [await fs.promises.open(file, "wx"), createHash("sha256")];
  try {
    for (const name of pieces) {
      const piece = await blobs.get(name);
      hash.update(piece);
      await handle.appendFile(piece);
    }
    await handle.datasync();
    return hash.digest("hex");
  } finally {
    await handle.close();
  }
}

async function withScratchFolder<T>(use: (folder: string) => Promise<T>): Promise<T> {
  const folder = fs.mkdtempSync(path.join(os.tmpdir(), "countersign-"));
  try {
    return await use(folder);
  } finally {
    fs.rmSync(folder, { recursive: true, force: true });
  }
}

/** Returns those of the commits that the repository lacks. An annotated tag may stand for a commit. */
export async function findMissingCommits({ git }: Repository, commits: readonly string[]): Promise<string[]> {
  const answers = (await git.run(["cat-file", "--batch-check"], { input: `${commits.join("\n")}\n` })).split("\n");
  return commits.filter((_, index) => !["commit", "tag"].includes(answers[index]?.split(" ")[1] ?? ""));
}

/**
 * Bundles the commits, without the history of `known`, which the receiver has. An empty result means that it lacks
 * nothing.
 */
export function sendBundle(
  { git, gitDir, objectFormat }: Repository,
  { commits, known }: { commits: readonly string[]; known: readonly string[] },
  blobs: Blobs,
): Promise<string[]> {
  return withScratchFolder(async (folder) => {
    // A bundle needs refs. They are made in a separate git directory, so that the user's repository gains none (I9).
    const refs = Object.fromEntries(commits.map((commit) => [`refs/heads/${commit}-tip`, `${commit}\n`]));
    const shallow = readIfThere(path.join(gitDir, "shallow"));
    writeBareDirectory(folder, { objectFormat, settings: {}, files: { ...refs, shallow } });
    const file = path.join(folder, "bundle");
    const args = ["bundle", "create", "-q", file, "--ignore-missing", "--branches", "--not", ...known];
    const env = { GIT_DIR: folder, GIT_OBJECT_DIRECTORY: path.join(gitDir, "objects") };
    const ending = await git.tryRun(args, { env });
    if (ending.stderr.includes("empty bundle")) return [];
    if (ending.exit !== 0) throw createGitError(args, ending);
    return sendFile(file, blobs);
  });
}

/** Adds a bundle's objects to a repository. It changes no ref. */
export async function receiveBundle({ git }: Repository, pieces: Pieces, blobs: Blobs): Promise<void> {
  if (pieces.length === 0) return;
  await withScratchFolder(async (folder) => {
    const file = path.join(folder, "bundle");
    await receiveFile(file, pieces, blobs);
    await git.run(["bundle", "unbundle", file]);
  });
}

const locateLfsFile = (storage: string, id: string): string =>
  path.join(storage, "objects", id.slice(0, 2), id.slice(2, 4), id);

export async function hasLfsFiles({ gitDir }: Repository): Promise<boolean> {
  return fs.existsSync(path.join(await findLfsStorage(gitDir), "objects"));
}

/**
 * Lists the ids of the LFS files that `git rev-list` reaches with these arguments, grouped by whether the repository
 * has them.
 */
export async function listLfsFiles(
  { git, gitDir }: Repository,
  revisions: readonly string[],
): Promise<{ there: string[]; absent: string[] }> {
  const filters = [`--filter=blob:limit=${LARGEST_POINTER}`, "--filter=object:type=blob", "--filter-provided-objects"];
  const input = await git.runForBytes(["rev-list", "--objects", "--no-object-names", ...filters, ...revisions]);
  const contents = (await git.runForBytes(["cat-file", "--batch"], { input })).toString("latin1");
  const pointers = contents.matchAll(/^version https:\/\/git-lfs\S+\n(?:ext-.*\n)*oid sha256:([0-9a-f]{64})$/gm);
  const [ids, storage] = [new Set(Array.from(pointers, ([, id = ""]) => id)), await findLfsStorage(gitDir)];
  const sorted = { there: [] as string[], absent: [] as string[] };
  for (const id of ids) sorted[fs.existsSync(locateLfsFile(storage, id)) ? "there" : "absent"].push(id);
  return sorted;
}

/**
 * Sends LFS files and returns them by id. One that the repository never fetched is left out, and stays a pointer for
 * the receiver too.
 */
export async function sendLfsFiles(
  { gitDir }: Repository,
  ids: readonly string[],
  blobs: Blobs,
): Promise<Record<string, string[]>> {
  const [storage, sent] = [await findLfsStorage(gitDir), {} as Record<string, string[]>];
  for (const id of ids)
    if (fs.existsSync(locateLfsFile(storage, id))) sent[id] = await sendFile(locateLfsFile(storage, id), blobs);
  return sent;
}

export async function receiveLfsFiles(
  { gitDir }: Repository,
  files: Record<string, Pieces>,
  blobs: Blobs,
): Promise<void> {
  for (const [id, pieces] of Object.entries(files)) {
    const file = locateLfsFile(await findLfsStorage(gitDir), id);
    if (fs.existsSync(file)) continue;
    const draft = `${file}.${randomUUID()}.tmp`;
    fs.mkdirSync(path.dirname(file), { recursive: true });
    try {
      if ((await receiveFile(draft, pieces, blobs)) !== id) throw new CannotGoOn(`The LFS file ${id} arrived damaged.`);
      fs.renameSync(draft, file);
    } finally {
      fs.rmSync(draft, { force: true });
    }
  }
}
