import { buildAdoptedTask } from "../../machines/orchestrator/adopted-task.js";
import { isForAPerson } from "../../machines/orchestrator/decide/attempts.js";
import { BadInput } from "../../src/base/errors.js";
import { LIMITS } from "../../src/base/limits.js";
import { clip, formatCount } from "../../src/base/text/clip.js";
import { type Finding, limitFindings, selectObjections } from "../../src/model/findings.js";
import { nameRunBranch, nameSuppliedRef } from "../../src/model/refs.js";
import type { Audit } from "../../src/projections/audit.js";
import { formatCommand, suggestStepsForRun } from "../../src/projections/next-steps.js";
import type { Step } from "../../src/projections/step-list.js";
import type { RunState } from "../../src/state/state.js";
import { advanceBranch, ensureBranch } from "../git/branch.js";
import { listChangedPaths } from "../git/changes.js";
import { commitTree, readCommit } from "../git/objects.js";
import { addMergedCommits } from "../git/pick.js";
import { updateRef } from "../git/refs.js";
import { makeReady } from "../inputs/readiness.js";
import { FileBlobs } from "../log/file-blobs.js";
import { RunStore } from "../log/store.js";
import { openLocalWorkspace } from "../worker/workspace.js";
import { type Judge, judgeCommit } from "./audit/judge.js";
import { openForDecision, submitDecision } from "./decisions/record-decision.js";
import { type RunOptions, ignoreNotice } from "./options.js";
import { findAddedCommits } from "./pull-requests/added-commits.js";
import { openPushRecord } from "./pull-requests/pushes.js";
import { type DriveOptions, driveUntilStopped } from "./running/drive.js";

export interface AdoptOptions extends RunOptions, DriveOptions {
  gate?: string;
  changesTests?: boolean;
  waive?: boolean;
}

export interface AdoptResult {
  view: Audit & { run: string; next: Step[] };
  /** The run's state afterwards. */
  state: RunState;
}

/** An objection stops the audit, so waiving it can bring the next to light. */
const MOST_WAIVINGS = 4;

/** Audits the commits that people added to the run's branch as one change. If that is approved, they stay as they are. */
export async function adoptCommits(options: AdoptOptions): Promise<AdoptResult> {
  const { signal = new AbortController().signal, onNotice: say = ignoreNotice } = options;
  const { repository, files, state, by } = await openForDecision(options);
  const { git } = repository;
  const { run, head: parent, plan, settings } = state;
  if (state.cancelled) throw new BadInput(`The run ${run} was cancelled. Judge the commits with: countersign audit`);
  const added = await findAddedCommits(git, state, openPushRecord(new RunStore(repository.gitDir), state).pushes);
  if (!added)
    throw new BadInput(
      `Neither ${nameRunBranch(run)} nor its pull request has a commit that the run lacks. Commit on that branch first.`,
    );
  const { commit, commits, target } = added;
  const from = target === undefined ? parent : await addMergedCommits(git, parent, commit, target);
  const paths = await listChangedPaths(git, from, commit);
  const task = buildAdoptedTask(state, { ...added, paths }, options);

  await makeReady(settings, repository.root, say);
  say(`auditing ${formatCount(commits.length, "commit")}`);
  const blobs = new FileBlobs(files.blobs);
  const rules = { run, settings, setup: plan.setup, known_failures: plan.known_failures, task };
  const judge = {
    ...rules,
    artifacts: state.artifacts.map(({ list }) => list),
    workspace: openLocalWorkspace(repository, blobs),
    signal,
    isNewTree: from !== parent,
  };
  const { audit, waived } = await judgeAndWaive(judge, from, commit, options.waive);
  const view = { ...audit, base: parent, run };
  if (audit.status !== "approved") return { view: { ...view, next: suggestCures(state, audit.findings) }, state };

  const { tree } = await readCommit(git, commit);
  const work = await commitTree(git, { tree, parent, message: `${task.title}\n` });
  for (const kept of [work, commit]) await updateRef(git, nameSuppliedRef(run, kept), kept);
  if (!added.onBranch) await ensureBranch(git, run, parent).then(() => advanceBranch(git, run, parent, commit));
  const summary = clip(commits.map(({ message }) => message).join("\n"), LIMITS.excerptChars);
  const adopted = { commit, authors: [...new Set(commits.map(({ author }) => author))] };
  const credit = { supplied: "person" as const, adopted, models: [], summary, concerns: [], warnings: [] };
  const evidence = await Promise.all(
    audit.evidence.map(async (one) => ({ ...one, output: await blobs.put(one.output) })),
  );
  const verdict = { findings: limitFindings(audit.findings), waived, evidence };
  const recorded = await submitDecision(files, {
    kind: "adopt",
    by,
    task,
    parent,
    commit,
    tree,
    work,
    paths,
    credit,
    ...verdict,
  });
  // A run that was done has only its final validation left. Any other may call agents, so that is left to `resume`.
  const after =
    state.phase === "done" ? (await driveUntilStopped(options, { repository, files })).state : recorded.state;
  const push = { command: formatCommand(after, "pr"), why: "bring the pull request up to date" };
  return {
    view: { ...view, next: after.phase === "done" ? [push] : suggestStepsForRun(after, recorded.view.live) },
    state: after,
  };
}

async function judgeAndWaive(
  judge: Judge,
  parent: string,
  commit: string,
  mayWaive = false,
): Promise<{ audit: Omit<Audit, "base">; waived: Finding[] }> {
  const waived: Finding[] = [];
  for (let round = 0; ; round++) {
    const audit = await judgeCommit({ ...judge, waived }, parent, commit);
    const objections = selectObjections(audit.findings);
    const goesOn = mayWaive && round < MOST_WAIVINGS && objections.length > 0 && isForAPerson(objections, true);
    if (!goesOn) return { audit, waived };
    waived.push(...objections);
  }
}

function suggestCures(state: RunState, findings: readonly Finding[]): Step[] {
  const command = formatCommand(state, "adopt");
  const mend = { command, why: "once another commit has mended that" };
  if (!isForAPerson(selectObjections(findings), true)) return [mend];
  return [mend, { command: `${command} --waive`, why: "or accept them as they are" }];
}
