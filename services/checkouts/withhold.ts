// Looks at a changed file before git does, so that no secret and no oversized file ever becomes an object (I12).
import fs from "node:fs";
import path from "node:path";
import { LIMITS } from "../../src/base/limits.js";
import { findPrivateKeys } from "../../src/secrets/private-keys.js";
import { loadTokenFinder } from "../../src/secrets/tokens.js";
import { type Withheld, buildMarker } from "../../src/secrets/withheld.js";
import { isEncrypting, listFilters, readFilterAttributes } from "../git/filters.js";
import type { Git } from "../git/git.js";
import { findCommitted } from "../git/secrets-in-change.js";
import type { GitSettings } from "../git/settings.js";
import { knownSecrets } from "../secrets/known.js";

export interface Screening {
  git: Git;
  /** Secrets that this tree already holds are not withheld. */
  base: string;
  /** False when the config lets private keys and providers' tokens land. */
  refusesKeys: boolean;
}

const CHUNK_BYTES = 4 * 2 ** 20;
const ATTRIBUTES = ".gitattributes";
const LONGEST_KEY = 24_000;

/** A file's bytes as latin1, in pieces that overlap by more than any secret's length. */
function* readInPieces(file: Buffer, size: number): Generator<string> {
  const buffer = Buffer.allocUnsafe(Math.min(size, CHUNK_BYTES + Math.max(LONGEST_KEY, knownSecrets.reach)));
  const handle = fs.openSync(file, "r");
  try {
    for (let at = 0; at < size; at += CHUNK_BYTES)
      yield buffer.toString("latin1", 0, fs.readSync(handle, buffer, 0, buffer.length, at));
  } finally {
    fs.closeSync(handle);
  }
}

/** How git would store a file. An `unencrypted` one should be encrypted, and would not be. */
export type Storage = "plain" | "lfs" | "encrypted" | "unencrypted";

/** Asks git about these changed files, and returns a function that answers for each. Names are latin1. */
export async function readStorage(
  git: Git,
  settings: GitSettings,
  names: readonly string[],
): Promise<(name: string) => Storage> {
  const [now, before] = await Promise.all([
    readFilterAttributes(git, names),
    readFilterAttributes(git, names, "--cached"),
  ]);
  const filters = listFilters(settings);
  // git still reads a deleted attributes file from the index, but it will not once the deletion is stored.
  const foldersWithoutRules = names
    .filter((name) => path.posix.basename(name) === ATTRIBUTES)
    .filter((name) => !fs.existsSync(path.join(git.cwd, Buffer.from(name, "latin1").toString())))
    .map((name) => name.slice(0, -ATTRIBUTES.length));
  return (name) => {
    const filter = foldersWithoutRules.some((folder) => name.startsWith(folder)) ? "" : (now.get(name) ?? "");
    if (isEncrypting(filter) && filters.includes(filter)) return "encrypted";
    if (isEncrypting(filter) || isEncrypting(before.get(name))) return "unencrypted";
    return filter === "lfs" && (settings["filter.lfs.clean"] || settings["filter.lfs.process"]) ? "lfs" : "plain";
  };
}

/** Returns the marker to store instead of a changed file, if the file cannot be stored as it is. */
export async function buildReplacement(
  { git, base, refusesKeys }: Screening,
  storage: Storage,
  file: Buffer,
  stat: fs.Stats,
): Promise<Buffer | undefined> {
  const makeMarker = (what: Withheld): Buffer => Buffer.from(`${buildMarker(what)}\n`);
  if (stat.size > LIMITS.fileBytes && storage !== "lfs") return makeMarker("size");
  // git filters no link. An encrypted file is where a secret belongs.
  if (stat.isFile() && storage === "encrypted") return undefined;
  if (stat.isFile() && storage === "unencrypted") return makeMarker("unencrypted");

  // The rules for tokens are too slow for the largest files of LFS.
  const findTokens = refusesKeys && stat.size <= LIMITS.fileBytes ? await loadTokenFinder() : undefined;
  const found = new Map<string, { what: Withheld; sample: string }>();
  for (const piece of stat.isFile() ? readInPieces(file, stat.size) : [fs.readlinkSync(file, "latin1")]) {
    for (const { text, sample } of refusesKeys ? findPrivateKeys(piece) : [])
      found.set(text, { what: "private-key", sample });
    for (const { provider, value } of findTokens?.(piece, file.toString()) ?? [])
      found.set(value, { what: { token: provider }, sample: value });
    for (const { name: secret, value } of knownSecrets.find(piece))
      found.set(value, { what: { secret }, sample: value });
  }
  const decode = (sample: string): string => Buffer.from(sample, "latin1").toString();
  const committed = await findCommitted(
    git,
    base,
    Array.from(found.values(), ({ sample }) => decode(sample)),
  );
  for (const [text, { sample }] of found) if (committed.has(decode(sample))) found.delete(text);
  const [first] = found.values();
  if (!first) return undefined;

  let content = stat.isFile() && stat.size <= CHUNK_BYTES ? fs.readFileSync(file, "latin1") : "\0";
  if (content.includes("\0")) return makeMarker(first.what);
  for (const [text, { what }] of found) content = content.split(text).join(buildMarker(what));
  return Buffer.from(content, "latin1");
}
