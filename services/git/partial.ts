// Checkouts borrow the repository's objects, and cannot fetch those that a partial clone has left on its server.
import { formatCount } from "../../src/base/text/clip.js";
import type { Git } from "./git.js";

/** Why a commit cannot be checked out, if a partial clone lacks some of it. */
export async function explainUnfetched(
  git: Git,
  commit: string,
): Promise<{ message: string; cure: string } | undefined> {
  if (!(await git.runOrUndefined(["config", "--get-regexp", "^(remote\\..*\\.promisor|extensions\\.partialclone)$"])))
    return;
  const listed = await git.run(["rev-list", "--objects", "--quiet", "--missing=print", "--no-walk", commit]);
  const missing = listed.match(/^\?/gm)?.length ?? 0;
  if (missing === 0) return;
  return {
    message: `This partial clone lacks ${formatCount(missing, "object")} of the commit that a run starts from.`,
    cure: `Fetch them with: git diff $(git hash-object -t tree /dev/null) ${commit} --stat > /dev/null`,
  };
}
