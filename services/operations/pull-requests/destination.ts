// Chooses where a run's work is pushed, and the branch that it is to be merged into.
import { BadInput } from "../../../src/base/errors.js";
import { suggest } from "../../../src/base/text/suggest.js";
import { nameRunBranch } from "../../../src/model/refs.js";
import type { RunState } from "../../../src/state/state.js";
import type { Git } from "../../git/git.js";
import { fetchBranch, readDefaultBranch } from "../../git/network.js";
import {
  type RemoteBranch,
  findTrackedBranch,
  findUsualRemote,
  listRemotes,
  splitRemoteBranch,
} from "../../git/remotes.js";
import type { Pushes } from "./pushes.js";

export interface DestinationFlags {
  remote?: string;
  base?: string;
  branch?: string;
}

export interface Destination {
  head: RemoteBranch;
  /** The remote whose project gets the pull request. */
  targetRemote: string;
  /** The target that `--base` names. */
  named?: string;
  /** The branches that may be the target otherwise, the likeliest first. */
  likely: string[];
}

/** A flag wins, then what an earlier `pr` did, then the git config of the branch that the run started from. */
export async function chooseDestination(
  git: Git,
  { run, started }: RunState,
  flags: DestinationFlags,
  earlier: Pushes | undefined,
): Promise<Destination> {
  const remotes = await listRemotes(git);
  if (remotes.length === 0) throw new BadInput("This repository has no remote. Add one: git remote add origin ADDRESS");
  const local = /^refs\/heads\/(.+)/.exec(started.branch ?? "")?.[1];
  const tracked = await findTrackedBranch(git, started.branch);
  const remote =
    flags.remote ??
    earlier?.head.remote ??
    (local === undefined ? undefined : await git.runOrUndefined(["config", `branch.${local}.pushRemote`])) ??
    (await git.runOrUndefined(["config", "remote.pushDefault"])) ??
    findUsualRemote(remotes) ??
    tracked?.remote;
  if (remote === undefined) throw new BadInput(`Say where to push, with --remote and one of: ${remotes.join(", ")}`);
  if (!remotes.includes(remote))
    throw new BadInput(`This repository has no remote "${remote}". ${suggest(remote, remotes)}`);

  const same = earlier?.head.remote === remote ? earlier : undefined;
  const branch = flags.branch ?? same?.head.branch ?? nameRunBranch(run);
  if (branch.startsWith("-") || (await git.runOrUndefined(["check-ref-format", `refs/heads/${branch}`])) === undefined)
    throw new BadInput(`--branch ${branch}: git allows no such name. Choose another.`);
  const named = splitRemoteBranch(remotes, flags.base ?? "");
  const usual = same?.target ?? (flags.remote === undefined || flags.remote === tracked?.remote ? tracked : undefined);
  return {
    head: { remote, branch },
    targetRemote: named?.remote ?? usual?.remote ?? remote,
    named: named?.branch ?? flags.base,
    likely: [usual?.branch, tracked?.branch, local].filter((name) => name !== undefined),
  };
}

/** Fetches the target. `current` is the target of the open pull request, which a person may have changed. */
export async function fetchTarget(
  git: Git,
  { head, targetRemote: remote, named, likely }: Destination,
  current: string | undefined,
): Promise<RemoteBranch & { tip: string }> {
  async function* generateNames(): AsyncGenerator<string | undefined, void, void> {
    if (named !== undefined) return yield named;
    yield* new Set([current, ...likely]);
    yield readDefaultBranch(git, remote);
  }
  for await (const branch of generateNames()) {
    const tip = branch === undefined ? undefined : await fetchBranch(git, { remote, branch });
    if (branch === undefined || tip === undefined) continue;
    if (remote === head.remote && branch === head.branch)
      throw new BadInput(`--branch ${branch} is the target itself, which is never pushed to. Choose another.`);
    return { remote, branch, tip };
  }
  const lack = named === undefined ? "no default branch" : `no branch ${named}`;
  throw new BadInput(`The remote ${remote} has ${lack} to merge into. Push one, or name another with --base BRANCH.`);
}
