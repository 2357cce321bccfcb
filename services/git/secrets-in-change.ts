// Finds secrets in a change, whoever made it.
import { LIMITS } from "../../src/base/limits.js";
import { findAddedLine } from "../../src/model/change-lines.js";
import type { Change } from "../../src/model/change.js";
import type { Finding } from "../../src/model/findings.js";
import { loadTokenFinder } from "../../src/secrets/tokens.js";
import { type Withheld, findWithheld, refuseWithheld } from "../../src/secrets/withheld.js";
import { knownSecrets } from "../secrets/known.js";
import type { Git } from "./git.js";

interface Suspect {
  change: Change;
  what: Withheld;
  value: string;
}

const pickLongestLine = (text: string): string =>
  text.split("\n").reduce((longest, one) => (one.length > longest.length ? one : longest));

/**
 * Returns those of the texts that a tree already holds. For example, a test's dummy key may be both committed and in the
 * environment.
 */
export async function findCommitted(git: Git, tree: string, texts: readonly string[]): Promise<Set<string>> {
  if (texts.length === 0) return new Set();
  // The texts go to standard input, because a process's arguments are public.
  const input = `${texts.map(pickLongestLine).join("\n")}\n`;
  const query = ["grep", "--text", "--only-matching", "--no-color", "-h", "-F", "-f", "-", tree];
  const found = String((await git.tryRun(query, { input })).stdout);
  return new Set(texts.filter((text) => found.includes(pickLongestLine(text))));
}

/** Objects to each suspect that is new to the repository. */
async function refuseNew(git: Git, parentTree: string, suspects: readonly Suspect[]): Promise<Finding[]> {
  const committed = await findCommitted(git, parentTree, [...new Set(suspects.map(({ value }) => value))]);
  return suspects
    .filter(({ value }) => !committed.has(value))
    .slice(0, LIMITS.findingsPerVerdict)
    .map(({ change, what, value }) => refuseWithheld(what, change.path, findAddedLine(change, pickLongestLine(value))));
}

/** Finds what no change may add, whatever the config's `rules` say. */
export async function findUnfitFiles(git: Git, parentTree: string, changes: readonly Change[]): Promise<Finding[]> {
  const oversized = changes
    .filter(({ added }) => added.reduce((length, line) => length + line.length + 1, -1) > LIMITS.fileBytes)
    .map(({ path }) => refuseWithheld("size", path));
  const suspects = (knownSecrets.empty ? [] : changes).flatMap((change) =>
    knownSecrets.find(change.added.join("\n")).map(({ name, value }) => ({ change, what: { secret: name }, value })),
  );
  return [...findWithheld(changes), ...oversized, ...(await refuseNew(git, parentTree, suspects))];
}

/** Finds the providers' tokens that a change adds. */
export async function findAddedTokens(git: Git, parentTree: string, changes: readonly Change[]): Promise<Finding[]> {
  const findTokens = await loadTokenFinder();
  const suspects = changes.flatMap((change) =>
    findTokens(change.added.join("\n"), change.path)
      // A known secret has been refused under its own name.
      .filter(({ value }) => knownSecrets.find(value).length === 0)
      .map(({ provider, value }) => ({ change, what: { token: provider }, value })),
  );
  return refuseNew(git, parentTree, suspects);
}
