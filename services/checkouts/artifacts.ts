// Artifacts are git-ignored outputs that are kept with the run. They are stored as blobs, so workers need not share a
// disk.
import fs from "node:fs";
import path from "node:path";
import { LIMITS } from "../../src/base/limits.js";
import { matchesAny } from "../../src/base/paths/globs.js";
import { type Artifact, parseArtifacts } from "../../src/model/artifacts.js";
import type { Git } from "../git/git.js";
import type { Blobs } from "../log/log.js";
import { knownSecrets, mask } from "../secrets/known.js";

async function listFiles(git: Git, ...options: string[]): Promise<string[]> {
  return (await git.run(["ls-files", "-z", ...options])).split("\0").filter(Boolean);
}

async function store(blobs: Blobs, root: string, file: string): Promise<Artifact | undefined> {
  const stat = fs.lstatSync(path.join(root, file), { throwIfNoEntry: false });
  if (!stat || stat.isDirectory()) return undefined;
  if (mask(file) !== file) return { path: mask(file), bytes: stat.size, omitted: "its name holds a secret" };
  const found = { path: file, bytes: stat.size, ...((stat.mode & 0o100) !== 0 && { executable: true }) };
  // A link could name a file that the sandbox hides from whoever made it.
  if (!stat.isFile()) return { path: file, bytes: 0, omitted: "it is a link" };
  if (stat.size > LIMITS.artifactBytes)
    return { ...found, omitted: `it is over ${LIMITS.artifactBytes / 2 ** 20} MiB` };
  const content = await fs.promises.readFile(path.join(root, file));
  const [secret] = knownSecrets.empty ? [] : knownSecrets.find(content.toString("latin1"));
  return secret
    ? { ...found, omitted: `it holds the secret ${secret.name}` }
    : { ...found, blob: await blobs.put(content) };
}

/** Keeps the ignored files under `git.cwd` that the globs match. Returns the blob that lists them, if there are any. */
export async function collectArtifacts(
  git: Git,
  globs: readonly string[] = [],
  blobs: Blobs,
): Promise<string | undefined> {
  if (globs.length === 0) return undefined;
  const files = (await listFiles(git, "--others", "--ignored", "--exclude-standard")).filter((file) =>
    matchesAny(globs, file),
  );
  const artifacts: Artifact[] = [];
  for (const file of files.slice(0, LIMITS.artifactsPerTask)) {
    const artifact = await store(blobs, git.cwd, file);
    if (artifact) artifacts.push(artifact);
  }
  const surplus = files[LIMITS.artifactsPerTask];
  if (surplus !== undefined) {
    const more = files.length - LIMITS.artifactsPerTask - 1;
    artifacts.push({
      path: mask(surplus),
      bytes: 0,
      omitted: `it and ${more} more are past ${LIMITS.artifactsPerTask} files`,
    });
  }
  return artifacts.length > 0 ? blobs.put(JSON.stringify(artifacts)) : undefined;
}

/**
 * Creates a file's parent folders. Returns false if a link or a file is in the way, because nothing may be written
 * through those.
 */
function makeWay(root: string, file: string): boolean {
  let folder = root;
  for (const name of file.split("/").slice(0, -1)) {
    folder = path.join(folder, name);
    const stat = fs.lstatSync(folder, { throwIfNoEntry: false });
    if (!stat) fs.mkdirSync(folder);
    else if (!stat.isDirectory()) return false;
  }
  return !fs.lstatSync(path.join(root, file), { throwIfNoEntry: false })?.isDirectory();
}

/** Puts artifacts under `git.cwd`, but only where git ignores them: the tree that is gated stays the one that lands (I6). */
export async function placeArtifacts(git: Git, lists: readonly string[] = [], blobs: Blobs): Promise<void> {
  const wanted = new Map<string, Artifact>();
  for (const list of lists) for (const one of parseArtifacts(String(await blobs.get(list)))) wanted.set(one.path, one);
  const open = [...wanted.keys()].filter((file) => makeWay(git.cwd, file));
  if (open.length === 0) return;
  const input = open.map((file) => `./${file}\0`).join("");
  const { stdout } = await git.tryRun(["check-ignore", "-z", "--stdin"], { input });
  for (const name of stdout.toString().split("\0")) {
    const artifact = wanted.get(name.slice(2));
    if (artifact?.blob === undefined) continue;
    const file = path.join(git.cwd, artifact.path);
    fs.rmSync(file, { force: true });
    fs.writeFileSync(file, await blobs.get(artifact.blob), { mode: artifact.executable ? 0o755 : 0o644 });
  }
}
