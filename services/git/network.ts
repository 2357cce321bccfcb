// Fetches from a remote and pushes to it. No other code does either for the user's repository.
import { CannotGoOn } from "../../src/base/errors.js";
import { clip } from "../../src/base/text/clip.js";
import { mask } from "../secrets/known.js";
import type { Git, GitResult } from "./git.js";
import { type RemoteBranch, findPushAddress } from "./remotes.js";

const TIMEOUT = { timeoutMs: 10 * 60_000 };
const NO_ACCESS = /authenticat|could not read (username|password)|permission|denied|host key|\b40[13]\b/i;
const ACCESS_CURE =
  "git cannot ask for a password here. Load your key with ssh-add, or set up a credential helper, as `gh auth setup-git` does.";

function quoteGit({ stdout, stderr, exit }: GitResult): string {
  const words = `${stderr}${stdout.toString()}`.replace(/^(hint:.*|Done)\n/gm, "").trim();
  // An address may hold a login.
  return `git said: ${mask(clip(words.replace(/(?<=:\/\/)[^/\s]+@/g, ""), 2000)) || `exit ${exit}`}`;
}

async function readFromRemote(git: Git, remote: string, args: readonly string[]): Promise<string> {
  const result = await git.tryRun(args, TIMEOUT);
  if (result.exit === 0) return result.stdout.toString();
  const cure = NO_ACCESS.test(result.stderr) ? ACCESS_CURE : "Check its address and the network, then try again.";
  throw new CannotGoOn(`The remote ${remote} cannot be read. ${cure}\n${quoteGit(result)}`);
}

export async function readDefaultBranch(git: Git, remote: string): Promise<string | undefined> {
  const listing = await readFromRemote(git, remote, ["ls-remote", "--symref", "--", remote, "HEAD"]);
  return /^ref: refs\/heads\/(\S+)\tHEAD$/m.exec(listing)?.[1];
}

/** Fetches a branch's commits and resolves to its tip, or to undefined if there is no such branch. It writes no ref. */
export async function fetchBranch(
  git: Git,
  { remote, branch }: RemoteBranch,
  address = remote,
): Promise<string | undefined> {
  const ref = `refs/heads/${branch}`;
  const listing = await readFromRemote(git, remote, ["ls-remote", "--heads", "--", address, ref]);
  const [tip] = listing.split("\n").flatMap((line) => (line.endsWith(`\t${ref}`) ? line.split("\t") : []));
  if (tip === undefined) return undefined;
  const quiet = ["--quiet", "--no-tags", "--no-prune", "--no-recurse-submodules", "--no-write-fetch-head", "--refmap="];
  await readFromRemote(git, remote, ["fetch", ...quiet, "--", address, ref]);
  return tip;
}

/** Does the same for a branch that is pushed to, which may be in another repository than the remote fetches from. */
export async function fetchPushedBranch(git: Git, head: RemoteBranch): Promise<string | undefined> {
  return fetchBranch(git, head, await findPushAddress(git, head.remote));
}

/** Git LFS uploads its files from a hook, and no hook is run. */
async function pushLargeFiles(git: Git, remote: string, commit: string): Promise<GitResult | undefined> {
  const used = await git.tryRun(["grep", "-q", "-F", "filter=lfs", commit, "--", ":(glob)**/.gitattributes"]);
  return used.exit === 0 ? git.tryRun(["lfs", "push", remote, commit], TIMEOUT) : undefined;
}

/** Sets a remote's branch to a commit, only if the branch is still at `seen`, or without that is still absent. */
export async function pushCommit(git: Git, { remote, branch }: RemoteBranch, commit: string, seen = ""): Promise<void> {
  const ref = `refs/heads/${branch}`;
  const only = ["--porcelain", "--no-follow-tags", "--no-recurse-submodules", `--force-with-lease=${ref}:${seen}`];
  let result = await pushLargeFiles(git, remote, commit);
  if (!result || result.exit === 0)
    result = await git.tryRun(["push", ...only, "--", remote, `${commit}:${ref}`], TIMEOUT);
  if (result.exit === 0) return;
  const said = quoteGit(result);
  const cure = said.includes("stale info")
    ? "Someone has just pushed to that branch. Run the same command again."
    : !said.includes("remote rejected") && NO_ACCESS.test(said)
      ? `If you may not write there, push to your fork with --remote NAME --base ${remote}/BRANCH. ${ACCESS_CURE}`
      : "Mend the cause and run the same command again, or push elsewhere with --branch NAME or --remote NAME.";
  throw new CannotGoOn(
    `${remote} refused the push to ${branch}. The run's work is safe on its own branch. ${cure}\n${said}`,
  );
}
