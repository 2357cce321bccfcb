import { forgetResults } from "../auditor/kept-results.js";
import { CheckoutPool } from "../checkouts/pool.js";
import { retireSetups } from "../checkouts/setup-cache.js";
import type { Repository } from "../git/repository.js";

/** Removes from the cache what only this run could use: the results of its commands, and the copies of its setups. */
export async function forgetRun(repository: Repository, run: string): Promise<void> {
  forgetResults(repository, run);
  // A copy that cannot be removed now is removed once it is old.
  await retireSetups(new CheckoutPool(repository).setups, run).catch(() => {});
}
