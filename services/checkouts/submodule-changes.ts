// What was changed inside a submodule. It cannot land, so it is kept as a diff.
import { LIMITS } from "../../src/base/limits.js";
import { privateKeysIn } from "../../src/secrets/private-keys.js";
import { markerFor } from "../../src/secrets/withheld.js";
import { mask } from "../secrets/known.js";
import { lstatIfThere } from "../system/trees.js";
import type { WorkTree } from "./work-tree.js";

/** Each costs a process. Further ones are only named. */
const MOST_NEW_FILES = 200;

const namesIn = (listing: Buffer): string[] => listing.toString().split("\0").filter(Boolean);

/** The new files of the submodule `name` that neither it nor the repository around it ignores, as the outer one names them. */
export async function newFilesIn(outer: WorkTree, name: string, inner: WorkTree): Promise<string[]> {
  const others = namesIn(await inner.git.bytes(["ls-files", "-z", "--others", "--exclude-standard"]));
  const files = others.filter((file) => !file.endsWith("/")).map((file) => `${name}/${file}`);
  if (files.length === 0) return [];
  const input = files.map((file) => `./${file}\0`).join("");
  const ignored = new Set(
    namesIn((await outer.git.attempt(["check-ignore", "--no-index", "-z", "--stdin"], { input })).stdout),
  );
  return files.filter((file) => !ignored.has(`./${file}`));
}

/** The diff of its tracked files and of `added`, without secrets. Empty if there is none. */
export async function diffIn({ git, tree }: WorkTree, added: readonly string[]): Promise<string> {
  const diff = ["diff", "--no-ext-diff", "--no-textconv", "--no-color"];
  const parts = [await git.maybe([...diff, "--ignore-submodules"])];
  let room: number = LIMITS.fileBytes / 2;
  for (const [index, file] of added.entries()) {
    const size = lstatIfThere(`${tree}/${file}`)?.size ?? 0;
    const fits = size <= room && index < MOST_NEW_FILES;
    if (fits) room -= size;
    parts.push(
      fits
        ? String((await git.attempt([...diff, "--no-index", "--", "/dev/null", file])).stdout).trimEnd()
        : `New, and not kept: ${file}`,
    );
  }
  const text = mask(parts.filter(Boolean).join("\n"));
  return privateKeysIn(text).reduce((rest, key) => rest.replace(key.text, markerFor("private-key")), text);
}
