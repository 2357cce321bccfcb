import { BadInput, CannotGoOn } from "../../src/base/errors.js";
import { formatCount, shortenHash } from "../../src/base/text/clip.js";
import { nameRunBranch } from "../../src/model/refs.js";
import { formatCommand } from "../../src/projections/next-steps.js";
import { formatPullRequestTitle, placeReport } from "../../src/projections/report/pull-request.js";
import { type RunState, isFinished, isLive } from "../../src/state/state.js";
import { findProject, findPushedProject, openCodeHost } from "../code-hosts/projects.js";
import { createMovedBranchError, inspectBranch } from "../git/branch.js";
import type { Git } from "../git/git.js";
import { fetchPushedBranch } from "../git/network.js";
import { isAncestor } from "../git/repository.js";
import { loadLog } from "../log/read.js";
import { mask } from "../secrets/known.js";
import { type RunOptions, ignoreNotice } from "./options.js";
import { catchUp, hasLostWork } from "./pull-requests/catch-up.js";
import { type DestinationFlags, chooseDestination, fetchTarget } from "./pull-requests/destination.js";
import { type Remote, pushWork, requireNoUnknownCommits } from "./pull-requests/push-work.js";
import { openPushRecord } from "./pull-requests/pushes.js";
import { openPlannedRun } from "./records/open.js";
import { buildReport } from "./report.js";
import type { DriveOptions } from "./running/drive.js";

export interface PrOptions extends RunOptions, DriveOptions, DestinationFlags {}

export interface PrResult {
  /** `url` is null if the work does not hold on the target, and then nothing was pushed. */
  view: {
    url: string | null;
    run: string;
    created?: boolean;
    draft?: boolean;
    branch?: string;
    base?: string;
    commit?: string;
  };
  /** The run whose work was pushed, or that failed. After catching up, it is the fork. */
  state: RunState;
}

/** Pushes a run's work, validated on the target branch as that is now, and opens or updates its pull request. */
export async function openPullRequest(options: PrOptions): Promise<PrResult> {
  const { signal, onNotice: say = ignoreNotice } = options;
  if (process.env.COUNTERSIGN_SLOT !== undefined)
    throw new BadInput("Only a person pushes, and this process was started by a run. Use a shell of your own.");
  const { repository, store, files } = await openPlannedRun(options);
  const { git, root } = repository;
  const { state: asked } = loadLog(files.log);
  if (hasLostWork(asked)) return { view: { url: null, run: asked.run }, state: asked };
  await requireWorkToPush(git, asked);

  // The host is asked first, so that a missing program or login is found before anything is validated or pushed.
  const record = openPushRecord(store, asked);
  const destination = await chooseDestination(git, asked, options, record.pushes);
  const { head, targetRemote } = destination;
  const [project, own] = await Promise.all([
    findProject(repository, targetRemote),
    findPushedProject(repository, head.remote),
  ]);
  const host = await openCodeHost(root, project, signal);
  const source = { branch: head.branch, fork: own?.path === project?.path ? undefined : own };
  const open = await host.findPullRequest(source);
  const target = await fetchTarget(git, destination, open?.base);
  const remote = { head, target, tip: await fetchPushedBranch(git, head) };
  await requireNoUnknownCommits(git, asked, remote, record.pushes);

  const reason = await explainCatchingUp(git, asked, target);
  if (reason) say(reason);
  const state = reason ? await catchUp(options, { repository, store, state: asked }, target.tip) : asked;
  if (signal?.aborted || (reason && (isLive(state) || state.phase === "halted")))
    throw new CannotGoOn(
      `${state.reason ?? "It was interrupted."}\nNothing was pushed. Try again: ${formatCommand(asked, "pr")}`,
    );
  if (hasLostWork(state)) return { view: { url: null, run: state.run }, state };
  if (state.head === target.tip) throw createMergedError(asked, target);
  if (reason) say(describeFork(asked, state));

  const pushes = await pushWork(git, state, remote, record, asked.started.base);
  say(`${head.remote}/${head.branch} is at ${shortenHash(pushes.tip ?? "")}`);
  const { view: report, facts } = await buildReport(store.files(state.run), files.log, { until: state.seq });
  const draft = state.phase !== "done";
  const body = placeReport(mask(report.markdown), open?.body);
  const base = target.branch;
  const url =
    open?.url ?? (await host.createPullRequest(source, { base, title: formatPullRequestTitle(facts), body, draft }));
  if (open) {
    const changed = {
      base: (open.base ?? base) === base ? undefined : base,
      draft: (pushes.draft ?? open.draft) === draft ? undefined : draft,
    };
    await host.updatePullRequest(open.number, { body, ...changed });
  }
  record.save({ ...pushes, draft });
  return { view: { url, run: state.run, created: !open, draft, branch: head.branch, base, commit: pushes.tip }, state };
}

async function requireWorkToPush(git: Git, state: RunState): Promise<void> {
  const { tip = state.head } = await inspectBranch(git, state.run);
  // A live run may have landed more since its log was read.
  if (tip !== state.head && !isLive(state)) throw createMovedBranchError(state.run, state.head);
  if (state.head === state.started.base)
    throw new BadInput(`The run ${state.run} has landed nothing to push. See why: ${formatCommand(state, "status")}`);
}

function describeFork(from: RunState, { run }: RunState): string {
  return isFinished(from)
    ? `The latest run is now ${run}. Add any commits of your own to ${nameRunBranch(run)}.`
    : `The latest run is now ${run}. The run ${from.run} is as it was: to go on with that, pass --run ${from.run}.`;
}

function createMergedError({ run }: RunState, { remote, branch }: Remote["target"]): BadInput {
  return new BadInput(`${remote}/${branch} has all the work of the run ${run} already, so there is nothing to push.`);
}

/** A pull request holds the run's commits and no others, on top of the target's tip. Says why that is not so yet. */
async function explainCatchingUp(git: Git, state: RunState, target: Remote["target"]): Promise<string | undefined> {
  const { base } = state.started;
  const name = `${target.remote}/${target.branch}`;
  if (await isAncestor(git, state.head, target.tip)) throw createMergedError(state, target);
  const unpushed = Number(await git.run(["rev-list", "--count", base, "--not", target.tip]));
  if (unpushed > 0)
    return `warning: the run started from ${formatCount(unpushed, "commit")} that ${name} lacks. They are left out, so push them first if the work needs them, or name another --base.`;
  return (await isAncestor(git, target.tip, state.head)) ? undefined : `${name} has moved since the run started.`;
}
