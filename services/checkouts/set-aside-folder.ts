// The set-aside folder holds entries of a checkout's root while they are hidden from a program. They still count as
// files of the checkout.
import fs from "node:fs";
import path from "node:path";
import { listIfThere } from "../system/durable.js";

export const findSetAsideFolder = (tree: string): string => path.join(path.dirname(tree), "aside");

/** Moves everything in the set-aside folder back into the checkout, whichever process set it aside. */
export function restoreSetAside(tree: string): void {
  for (const name of listIfThere(findSetAsideFolder(tree))) {
    fs.rmSync(path.join(tree, name), { recursive: true, force: true });
    fs.renameSync(path.join(findSetAsideFolder(tree), name), path.join(tree, name));
  }
}
