// Finds the commits that people added to a run's branch, here or on its pull request.
import { BadInput, CannotGoOn } from "../../../src/base/errors.js";
import { listSome } from "../../../src/base/text/clip.js";
import { nameRunBranch } from "../../../src/model/refs.js";
import { listAdoptedCommits } from "../../../src/state/credit.js";
import type { RunState } from "../../../src/state/state.js";
import { inspectBranch, requireNotCheckedOut } from "../../git/branch.js";
import type { Git } from "../../git/git.js";
import { fetchBranch, fetchPushedBranch } from "../../git/network.js";
import { commitTree, readCommit } from "../../git/objects.js";
import { pickWork } from "../../git/pick.js";
import { findTrackedBranch } from "../../git/remotes.js";
import { isAncestor, resolveCommit } from "../../git/repository.js";
import { isSigningOn } from "../../git/signing.js";
import { type Pushes, listOthersCommits } from "./pushes.js";

export interface AddedCommits {
  /** The commit that is to become the run's head. It descends from the present one. */
  commit: string;
  /** Whether the run's branch is at that commit already. */
  onBranch: boolean;
  /** The tip of the pull request's target, if that is known. */
  target?: string;
  /** People's own commits, oldest first. */
  commits: { author: string; email: string; message: string }[];
}

const MOST_COMMITS = 200;

/** Follows first parents only, which leaves out the commits of a branch that was merged in. */
async function describeCommits(git: Git, tip: string, known: readonly string[]): Promise<AddedCommits["commits"]> {
  const format = ["--no-show-signature", "--format=%an%n%ae%n%B", "-z", `--max-count=${MOST_COMMITS}`];
  const listing = await git.run([
    "log",
    "--ignore-missing",
    "--first-parent",
    "--reverse",
    ...format,
    tip,
    "--not",
    ...known,
    "--",
  ]);
  return listing
    .split("\0")
    .filter(Boolean)
    .map((entry) => {
      const [author = "", email = "", ...lines] = entry.split("\n");
      return { author, email, message: lines.join("\n").trim() };
    });
}

/** A person who merged the target here has fetched it, so this needs no network. */
async function findFetchedTarget(git: Git, { started }: RunState, pushes?: Pushes): Promise<string | undefined> {
  const target = pushes?.target ?? (await findTrackedBranch(git, started.branch));
  return target && resolveCommit(git, `refs/remotes/${target.remote}/${target.branch}`);
}

/** The branch here comes first. The pull request is looked at only if that has nothing new. */
export async function findAddedCommits(git: Git, state: RunState, pushes?: Pushes): Promise<AddedCommits | undefined> {
  const { run, head } = state;
  const branch = nameRunBranch(run);
  const known = [head, ...listAdoptedCommits(state)];
  const { tip = head, checkout } = await inspectBranch(git, run);
  const stops = [...known, ...(pushes?.tip === undefined ? [] : [pushes.tip])];
  if (tip !== head) {
    if (await isAncestor(git, head, tip)) {
      const target = await findFetchedTarget(git, state, pushes);
      return { commit: tip, onBranch: true, target, commits: await describeCommits(git, tip, stops) };
    }
    throw new BadInput(
      `${branch} no longer has all the commits that the run landed, as after an amend or a rebase. Put your change on top of them: ` +
        `with that branch checked out, git reset --soft ${head} && git commit`,
    );
  }
  const theirs = pushes && (await fetchPushedBranch(git, pushes.head));
  if (!pushes || theirs === undefined) return undefined;
  const target = await fetchBranch(git, pushes.target);
  if ((await listOthersCommits(git, theirs, [...known, target ?? head], pushes)).length === 0) return undefined;
  requireNotCheckedOut(run, checkout);
  const commit = (await isAncestor(git, head, theirs)) ? theirs : await mergeIntoHead(git, state, theirs, pushes);
  return { commit, onBranch: false, target, commits: await describeCommits(git, theirs, stops) };
}

/** The run has moved on since it pushed. What people changed since that push is applied to its head, as a merge. */
async function mergeIntoHead(git: Git, state: RunState, theirs: string, pushes: Pushes): Promise<string> {
  const { head, run, started } = state;
  const name = `${pushes.head.remote}/${pushes.head.branch}`;
  const ends = [head, ...listAdoptedCommits(state), ...(pushes.tip === undefined ? [] : [pushes.tip])];
  const parent = await git.runOrUndefined(["merge-base", theirs, ...ends]);
  if (parent === undefined)
    throw new BadInput(`${name} shares no history with the run. Push with: countersign pr --branch NAME`);
  const change = await commitTree(git, {
    tree: (await readCommit(git, theirs)).tree,
    parent,
    message: `Merge ${name}\n`,
  });
  const applied = await pickWork(git, await readCommit(git, head), change);
  if ("conflicts" in applied) {
    throw new CannotGoOn(
      `The commits on ${name} conflict with the run's, in ${listSome(applied.conflicts)}. Merge them by hand, then adopt that: ` +
        `git switch ${nameRunBranch(run)} && git merge ${theirs}`,
    );
  }
  const merge = { tree: applied.commit.tree, parent: head, merged: theirs, message: `Merge ${name}\n` };
  return commitTree(git, { ...merge, author: started.author, sign: await isSigningOn(git) });
}
