// Finds changes inside a submodule. They cannot land, so they are kept as a diff.
import { LIMITS } from "../../src/base/limits.js";
import { findPrivateKeys } from "../../src/secrets/private-keys.js";
import { buildMarker } from "../../src/secrets/withheld.js";
import { mask } from "../secrets/known.js";
import { lstatIfThere } from "../system/trees.js";
import { listModified } from "./modified.js";
import type { WorkTree } from "./work-tree.js";

/** The diff of each new file costs a process, so files beyond this number are only named. */
const MOST_NEW_FILES = 200;

const splitNames = (listing: Buffer): string[] => listing.toString().split("\0").filter(Boolean);

/**
 * Lists the new files of the submodule `name` that neither repository ignores. The paths are relative to the outer
 * repository.
 */
export async function listNewSubmoduleFiles(
  outer: Pick<WorkTree, "git">,
  name: string,
  inner: WorkTree,
): Promise<string[]> {
  const others = splitNames(await inner.git.runForBytes(["ls-files", "-z", "--others", "--exclude-standard"]));
  const files = others.filter((file) => !file.endsWith("/")).map((file) => `${name}/${file}`);
  if (files.length === 0) return [];
  const input = files.map((file) => `./${file}\0`).join("");
  const ignored = new Set(
    splitNames((await outer.git.tryRun(["check-ignore", "--no-index", "-z", "--stdin"], { input })).stdout),
  );
  return files.filter((file) => !ignored.has(`./${file}`));
}

/**
 * Returns the diff of the submodule's tracked files and of `added`, without secrets. It is empty if nothing changed.
 */
export async function diffSubmodule(files: WorkTree, added: readonly string[]): Promise<string> {
  const { git, tree } = files;
  const diff = ["diff", "--no-ext-diff", "--no-textconv", "--no-color"];
  const edited = (await listModified(files)).length > 0;
  const parts = edited ? [await git.runOrUndefined([...diff, "--ignore-submodules"])] : [];
  let room: number = LIMITS.fileBytes / 2;
  for (const [index, file] of added.entries()) {
    const size = lstatIfThere(`${tree}/${file}`)?.size ?? 0;
    const fits = size <= room && index < MOST_NEW_FILES;
    if (fits) room -= size;
    parts.push(
      fits
        ? String((await git.tryRun([...diff, "--no-index", "--", "/dev/null", file])).stdout).trimEnd()
        : `New, and not kept: ${file}`,
    );
  }
  const text = mask(parts.filter(Boolean).join("\n"));
  return findPrivateKeys(text).reduce((rest, key) => rest.replace(key.text, buildMarker("private-key")), text);
}
