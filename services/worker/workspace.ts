import { CheckoutPool } from "../checkouts/pool.js";
import { updateRef } from "../git/refs.js";
import { type Repository, resolveCommit } from "../git/repository.js";
import type { Blobs } from "../log/log.js";

/** A worker's access to one run. Workers reach the run's commits and blobs through this alone. */
export interface Workspace {
  repository: Repository;
  checkouts: CheckoutPool;
  blobs: Blobs;
  /** Makes sure that `repository` has these commits. */
  fetch(commits: readonly string[]): Promise<void>;
  /** Puts a commit under a ref of the run's own repository, durably. */
  publish(ref: string, commit: string): Promise<void>;
  /** Fetches and returns the commit under a ref of the run's own repository. */
  find(ref: string): Promise<string | undefined>;
}

/** Opens the workspace of a worker that runs on the same machine as the repository. */
export function openLocalWorkspace(repository: Repository, blobs: Blobs): Workspace {
  const { git } = repository;
  return {
    repository,
    checkouts: new CheckoutPool(repository),
    blobs,
    fetch: () => Promise.resolve(),
    publish: (ref, commit) => updateRef(git, ref, commit),
    find: (ref) => resolveCommit(git, ref),
  };
}
