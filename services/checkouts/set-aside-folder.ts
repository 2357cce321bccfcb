// Where entries of a checkout's root lie while they are kept from a program. They are still part of its files.
import fs from "node:fs";
import path from "node:path";
import { listIfThere } from "../system/durable.js";

export const findSetAsideFolder = (tree: string): string => path.join(path.dirname(tree), "aside");

/** Puts back whatever lies there, whichever process put it there. */
export function restoreSetAside(tree: string): void {
  for (const name of listIfThere(findSetAsideFolder(tree))) {
    fs.rmSync(path.join(tree, name), { recursive: true, force: true });
    fs.renameSync(path.join(findSetAsideFolder(tree), name), path.join(tree, name));
  }
}
