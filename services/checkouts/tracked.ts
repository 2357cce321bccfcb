// Lists a checkout's tracked files without starting git, because this happens around every gate.
import fs from "node:fs";
import path from "node:path";
import type { Tree } from "../../src/integrity/files.js";
import type { Checkout } from "./checkout.js";

const MOST_BYTES = 4 << 20;
const STAT_BYTES = 40;
const EXTENDED = 0x4000;

/** The paths in a git index of version 2, 3 or 4. */
function pathsIn(index: Buffer, hashBytes: number): string[] {
  const compressed = index.readUInt32BE(4) === 4;
  const paths: string[] = [];
  let name: Buffer = Buffer.alloc(0);
  for (let [left, start] = [index.readUInt32BE(8), 12]; left > 0; left--) {
    const flags = start + STAT_BYTES + hashBytes;
    let at = flags + (index.readUInt16BE(flags) & EXTENDED ? 4 : 2);
    // Version 4 says how much to take off the last name, and gives only what follows.
    let cut = -1;
    for (let more = compressed; more; at++) {
      cut = ((cut + 1) << 7) | (index.readUInt8(at) & 0x7f);
      more = index.readUInt8(at) >= 0x80;
    }
    const end = index.indexOf(0, at);
    if (compressed) name = Buffer.concat([name.subarray(0, name.length - cut), index.subarray(at, end)]);
    paths.push(compressed ? name.toString() : index.toString("utf8", at, end));
    start = compressed ? end + 1 : start + ((end - start + 8) & ~7);
  }
  return paths;
}

export class TrackedFiles implements Tree {
  readonly paths: string[];
  readonly #known: Set<string>;

  constructor(readonly checkout: Checkout) {
    const index = fs.readFileSync(path.join(checkout.folder, "git/index"));
    this.paths = pathsIn(index, checkout.repository.objectFormat === "sha1" ? 20 : 32);
    this.#known = new Set(this.paths);
  }

  #stat(file: string): fs.Stats | undefined {
    try {
      return fs.lstatSync(path.join(this.checkout.tree, file));
    } catch {
      return undefined;
    }
  }

  read(file: string): string | undefined {
    const stat = this.#known.has(file) ? this.#stat(file) : undefined;
    return stat?.isFile() && stat.size <= MOST_BYTES
      ? fs.readFileSync(path.join(this.checkout.tree, file), "utf8")
      : undefined;
  }
}
