// Pushes a run's head without overwriting a commit that anyone else made or pushed.
import { CannotGoOn } from "../../../src/base/errors.js";
import { formatCount } from "../../../src/base/text/clip.js";
import { formatCommand } from "../../../src/projections/next-steps.js";
import { listAdoptedCommits } from "../../../src/state/credit.js";
import type { RunState } from "../../../src/state/state.js";
import type { Git } from "../../git/git.js";
import { pushCommit } from "../../git/network.js";
import { commitTree, readCommit } from "../../git/objects.js";
import type { RemoteBranch } from "../../git/remotes.js";
import { isAncestor } from "../../git/repository.js";
import { isSigningOn } from "../../git/signing.js";
import { type PushRecord, type Pushes, listOthersCommits } from "./pushes.js";

export interface Remote {
  head: RemoteBranch;
  /** Where `head` is now, if it exists. */
  tip?: string;
  target: RemoteBranch & { tip: string };
}

/** Throws if the remote's branch has commits that the run knows nothing of. */
export async function requireNoUnknownCommits(
  git: Git,
  state: RunState,
  { head, tip, target }: Remote,
  pushes: Pushes | undefined,
): Promise<void> {
  const known = [target.tip, state.head, ...listAdoptedCommits(state)];
  const unknown = tip === undefined ? [] : await listOthersCommits(git, tip, known, pushes);
  if (unknown.length === 0) return;
  const isOwn = pushes?.tip !== undefined && pushes.head.remote === head.remote && pushes.head.branch === head.branch;
  const cure = isOwn
    ? `To audit them and take them in: ${formatCommand(state, "adopt")}`
    : `Push under another name: ${formatCommand(state, "pr")} --branch NAME`;
  throw new CannotGoOn(
    `${head.remote}/${head.branch} has ${formatCount(unknown.length, "commit")} that the run lacks, so nothing was pushed. ${cure}`,
  );
}

/** Where the push would drop others' commits, they are kept as the first parent of a merge that has the run's tree. */
async function chooseCommit(
  git: Git,
  state: RunState,
  { tip, target }: Remote,
  known: string[],
  pushes?: Pushes,
): Promise<string> {
  if (tip === undefined) return state.head;
  if ((await listOthersCommits(git, tip, [target.tip, state.head, ...known], pushes)).length === 0) return state.head;
  if ((await readCommit(git, tip)).tree === state.tree && (await isAncestor(git, state.head, tip))) return tip;
  const message = `Take the work as it was validated on ${target.branch}\n\nCountersign-Run: ${state.run}\n`;
  const { author } = state.started;
  return commitTree(git, {
    tree: state.tree,
    parent: tip,
    merged: state.head,
    message,
    author,
    sign: await isSigningOn(git),
  });
}

/** Lists the commits up to `tip` that countersign made, and that the remote does not have yet. */
async function listLandedCommits(git: Git, tip: string, there: string[]): Promise<string[]> {
  const listing = await git.run(["rev-list", "--reverse", "--grep=^Countersign-Run: ", tip, "--not", ...there]);
  return listing.split("\n").filter(Boolean);
}

/** Resolves to what is now recorded. `oldBase` is the base that the work had before it caught up with the target. */
export async function pushWork(
  git: Git,
  state: RunState,
  remote: Remote,
  record: PushRecord,
  oldBase: string,
): Promise<Pushes> {
  const { head, target, tip } = remote;
  const commit = await chooseCommit(git, state, remote, [oldBase], record.pushes);
  const added = await listLandedCommits(git, commit, [target.tip, tip ?? target.tip]);
  const commits = [...new Set([...(record.pushes?.commits ?? []), ...added])];
  // The commits are recorded first, so that after a crash they are not taken for someone else's.
  const place = { head, target: { remote: target.remote, branch: target.branch } };
  record.save({ ...place, ...record.pushes, commits });
  if (commit !== tip) await pushCommit(git, head, commit, tip);
  const pushes = { ...record.pushes, ...place, commits, tip: commit };
  record.save(pushes);
  return pushes;
}
