import fs from "node:fs";
import path from "node:path";
import { computeSha256 } from "../../src/base/hash.js";
import type { Role } from "../../src/protocol/messages.js";
import type { Repository } from "../git/repository.js";
import { removeTree } from "../system/trees.js";
import { findSetAsideFolder } from "./set-aside-folder.js";
import { WorkTree } from "./work-tree.js";

/** One checkout of the pool. It is a work tree, and `folder` holds everything else that belongs to it. */
export class Checkout extends WorkTree {
  /** The folders that a sandbox uses as /tmp and for its package caches. */
  readonly temporary: string;
  readonly caches: string;

  constructor(
    readonly repository: Repository,
    readonly folder: string,
    readonly role: Role,
    /** The folder of the setup cache. */
    readonly setups: string,
  ) {
    super(repository, path.join(folder, "tree"), path.join(folder, "git"), computeSha256(folder).slice(0, 16));
    this.temporary = path.join(folder, "tmp");
    this.caches = path.join(path.dirname(folder), "packages", role);
  }

  override async reset(commit: string): Promise<void> {
    try {
      // The folder is usually almost empty, so starting a process to remove it would be slower.
      fs.rmSync(this.temporary, { recursive: true, force: true });
    } catch {
      await removeTree(this.temporary);
    }
    fs.mkdirSync(this.temporary);
    fs.rmSync(findSetAsideFolder(this.tree), { recursive: true, force: true });
    await super.reset(commit);
  }
}
