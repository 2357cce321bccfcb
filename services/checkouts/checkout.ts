import fs from "node:fs";
import path from "node:path";
import { sha256 } from "../../src/base/hash.js";
import type { Role } from "../../src/protocol/messages.js";
import type { Repository } from "../git/repository.js";
import { removeTree } from "../system/trees.js";
import { findSetAsideFolder } from "./set-aside-folder.js";
import { WorkTree } from "./work-tree.js";

/** One pooled checkout: a work tree, and beside it in `folder` all that belongs to it. */
export class Checkout extends WorkTree {
  /** What a sandbox has as /tmp, and as its package caches. */
  readonly temporary: string;
  readonly caches: string;

  constructor(
    readonly repository: Repository,
    readonly folder: string,
    readonly role: Role,
  ) {
    super(repository, path.join(folder, "tree"), path.join(folder, "git"), sha256(folder).slice(0, 16));
    this.temporary = path.join(folder, "tmp");
    this.caches = path.join(path.dirname(folder), "packages", role);
  }

  override async reset(commit: string): Promise<void> {
    try {
      // It is mostly all but empty, and not worth a process.
      fs.rmSync(this.temporary, { recursive: true, force: true });
    } catch {
      await removeTree(this.temporary);
    }
    fs.mkdirSync(this.temporary);
    fs.rmSync(findSetAsideFolder(this.tree), { recursive: true, force: true });
    await super.reset(commit);
  }
}
