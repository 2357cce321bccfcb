// For each mount inside the checkout, bubblewrap leaves an empty file or folder there. These are no part of the work.
import fs from "node:fs";
import path from "node:path";
import { isWithin } from "../system/paths.js";
import { isMissing, isReachable, listParents, lstatIfThere } from "../system/trees.js";
import type { Mount, Place } from "./layout.js";

/** Call this before the process starts. The function that it returns removes the mount points once it has ended. */
export function noteMountPoints({ cwd, tree }: Place, mounts: readonly Mount[]): () => void {
  const inside = mounts.filter(({ at }) => at !== cwd && isWithin(cwd, at)).map(({ at }) => path.relative(cwd, at));
  const made = inside.flatMap((name) => [name, ...listParents(name)]).filter((name) => isMissing(tree, name));
  return () => {
    for (const name of made.sort((a, b) => b.length - a.length)) removeIfEmpty(tree, name);
  };
}

function removeIfEmpty(tree: string, name: string): void {
  const file = path.join(tree, name);
  try {
    const stat = isReachable(tree, name) ? lstatIfThere(file) : undefined;
    if (stat?.isDirectory()) fs.rmdirSync(file);
    else if (stat?.size === 0) fs.unlinkSync(file);
  } catch {
    // The process has put files of its own into the folder, or has locked it.
  }
}
