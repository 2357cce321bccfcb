// Finds secrets in a change. No change may add one, whoever made it and whatever the config's `rules` say.
import { LIMITS } from "../../src/base/limits.js";
import type { Change } from "../../src/model/change.js";
import type { Finding } from "../../src/model/findings.js";
import { findWithheld, refuseWithheld } from "../../src/secrets/withheld.js";
import { knownSecrets } from "../secrets/known.js";
import type { Git } from "./git.js";

/**
 * Whether a tree already holds this text. For example, a test's dummy key may be both committed and in the environment.
 */
export async function isCommitted(git: Git, tree: string, text: string): Promise<boolean> {
  const line = text.split("\n").reduce((longest, one) => (one.length > longest.length ? one : longest));
  // The text goes to standard input, because a process's arguments are public.
  const { exit } = await git.tryRun(["grep", "-qF", "-f", "-", tree], { input: `${line}\n` });
  return exit === 0;
}

export async function findUnfitFiles(git: Git, parentTree: string, changes: readonly Change[]): Promise<Finding[]> {
  const findings = findWithheld(changes);
  for (const { path, added } of changes) {
    if (added.reduce((length, line) => length + line.length + 1, -1) > LIMITS.fileBytes)
      findings.push(refuseWithheld("size", path));
    for (const { name, value } of knownSecrets.empty ? [] : knownSecrets.find(added.join("\n"))) {
      if (!(await isCommitted(git, parentTree, value))) findings.push(refuseWithheld({ secret: name }, path));
    }
  }
  return findings;
}
