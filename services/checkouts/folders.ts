// Where checkouts and caches live.
import os from "node:os";
import path from "node:path";
import { computeSha256 } from "../../src/base/hash.js";
import type { Repository } from "../git/repository.js";

export function findCacheRoot(): string {
  const { XDG_CACHE_HOME: chosen = "" } = process.env;
  return path.join(path.isAbsolute(chosen) ? chosen : path.join(os.homedir(), ".cache"), "countersign");
}

export function findCacheFolder({ gitDir, root }: Pick<Repository, "gitDir" | "root">): string {
  const name = path.basename(path.basename(gitDir) === ".git" ? path.dirname(gitDir) : root).replace(/[^\w.-]/g, "_");
  return path.join(findCacheRoot(), `${name}-${computeSha256(gitDir).slice(0, 12)}`);
}
