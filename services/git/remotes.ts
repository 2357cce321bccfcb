// Reads what the user's git config says of remotes and branches. None of this uses the network.
import type { Git } from "./git.js";

/** A branch of a remote. */
export interface RemoteBranch {
  remote: string;
  branch: string;
}

export async function listRemotes(git: Git): Promise<string[]> {
  return (await git.run(["remote"])).split("\n").filter(Boolean);
}

/** Returns the full name of the branch that a revision names, such as `refs/heads/main` for `HEAD`. */
export async function findBranchRef(git: Git, revision: string): Promise<string | undefined> {
  const args = ["rev-parse", "--verify", "--quiet", "--symbolic-full-name", "--end-of-options", revision];
  const ref = await git.runOrUndefined(args);
  return /^refs\/(heads|remotes)\//.test(ref ?? "") ? ref : undefined;
}

/** Reads a name such as `upstream/main`. */
export function splitRemoteBranch(remotes: readonly string[], name: string): RemoteBranch | undefined {
  const remote = remotes.find((one) => name.startsWith(`${one}/`));
  return remote === undefined ? undefined : { remote, branch: name.slice(remote.length + 1) };
}

/** Returns the remote's branch that a ref tracks, or is the copy of. */
export async function findTrackedBranch(git: Git, ref: string | undefined): Promise<RemoteBranch | undefined> {
  if (ref === undefined) return undefined;
  const tracked = ref.startsWith("refs/heads/") ? await git.run(["for-each-ref", "--format=%(upstream)", ref]) : ref;
  return splitRemoteBranch(await listRemotes(git), tracked.replace(/^refs\/remotes\//, ""));
}

/** Returns the remote's `pushurl`. Several of them are taken for mirrors of the repository that it fetches from. */
export async function findPushAddress(git: Git, remote: string): Promise<string | undefined> {
  const addresses = await git.runOrUndefined(["config", "--get-all", `remote.${remote}.pushurl`]);
  return addresses?.includes("\n") ? undefined : addresses;
}

/** Returns `origin`, or the only remote. */
export function findUsualRemote(remotes: readonly string[]): string | undefined {
  return remotes.length === 1 ? remotes[0] : remotes.find((name) => name === "origin");
}
