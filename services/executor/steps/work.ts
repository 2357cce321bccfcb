// The steps that put an attempt's work into the checkout and take it out again.
import type { ExecutorStepResult } from "../../../machines/executor.js";
import { requireDefined } from "../../../src/base/errors.js";
import { declaresDependencies } from "../../../src/base/paths/manifests.js";
import { isTestMaterial } from "../../../src/integrity/challenge.js";
import { collectArtifacts } from "../../checkouts/artifacts.js";
import { runSetup } from "../../checkouts/setup.js";
import { listChangedPaths } from "../../git/changes.js";
import { overlayTree } from "../../git/objects.js";
import { protectBaseline, recordBaseline, saveWork } from "../../worker/saved-work.js";
import { type PhaseContext, getLaunchOptions, getLease } from "../context.js";

/** Puts the attempt's work so far into the checkout. A proposal is made on the base alone. */
export async function restoreEarlierWork(phase: PhaseContext): Promise<void> {
  const { job, earlierWork: work } = phase;
  const { git } = phase.workspace.repository;
  const lease = getLease(phase);
  if (job.phase === "review" && work !== null) await lease.checkout.load(work);
  if (job.phase === "propose" || job.phase === "review") return;

  const baseTree = requireDefined(phase.baseTree, "the base's tree");
  const note = await recordBaseline(lease.checkout, job, baseTree);
  if (work !== null) {
    phase.resumed = true;
    await lease.checkout.load(await overlayTree(git, note.baseline, baseTree, work));
    // If `setup` fails this time, the half-done work broke it, and the agent has to mend that.
    if (job.setup !== undefined && (await listChangedPaths(git, job.base, work)).some(declaresDependencies)) {
      await runSetup(job, getLaunchOptions(phase));
    }
  }
  lease.unsaved = note;
}

/** Puts the tests of the attempt's work into the checkout, and none of its source. They are not saved again. */
export async function placeTestsOfWork(phase: PhaseContext): Promise<void> {
  const { git } = phase.workspace.repository;
  const lease = getLease(phase);
  const baseTree = requireDefined(phase.baseTree, "the base's tree");
  const work = requireDefined(phase.earlierWork, "the work to challenge");
  const note = await recordBaseline(lease.checkout, phase.job, baseTree);
  const baseline = await overlayTree(git, note.baseline, baseTree, work, isTestMaterial);
  await protectBaseline(lease.checkout, phase.job, baseline);
  await lease.checkout.load(baseline);
  lease.unsaved = { ...note, baseline };
}

/** Stores the files that the task names as its artifacts. */
export async function collectTaskArtifacts(phase: PhaseContext): Promise<ExecutorStepResult> {
  const { workspace, job } = phase;
  return { artifacts: await collectArtifacts(getLease(phase).checkout.git, job.task.artifacts, workspace.blobs) };
}

/** Saves what has changed in the checkout as a commit under a ref. */
export async function savePhaseWork(phase: PhaseContext): Promise<ExecutorStepResult> {
  return { work: await saveWork(phase.workspace, getLease(phase)) };
}
