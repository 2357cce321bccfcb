// Reads the tracked files of a checkout.
import fs from "node:fs";
import path from "node:path";
import type { Tree } from "../../src/integrity/tree.js";
import { lstatIfThere } from "../system/trees.js";
import type { Checkout } from "./checkout.js";

const MOST_BYTES = 4 << 20;

/** A file reads as undefined if it is untracked, is not a regular file, or is larger than `MOST_BYTES`. */
export async function listTrackedFiles({ git, tree }: Checkout): Promise<Tree> {
  const paths = (await git.run(["ls-files", "-z"])).split("\0").slice(0, -1);
  const tracked = new Set(paths);
  return {
    paths,
    read(name) {
      const file = path.join(tree, name);
      const stat = tracked.has(name) ? lstatIfThere(file) : undefined;
      return stat?.isFile() && stat.size <= MOST_BYTES ? fs.readFileSync(file, "utf8") : undefined;
    },
  };
}
