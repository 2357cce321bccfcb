// Saves an attempt's work from a checkout, and finds it again after a crash (I8).
import fs from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { CannotGoOn, requireDefined } from "../../src/base/errors.js";
import { listSome } from "../../src/base/text/clip.js";
import { toOneLine } from "../../src/base/text/escape.js";
import { nameJobRef, nameSetupRef } from "../../src/model/refs.js";
import { type Settings, deniesKeys } from "../../src/model/settings.js";
import type { PhaseJob } from "../../src/protocol/messages.js";
import type { Checkout } from "../checkouts/checkout.js";
import { listExtras } from "../checkouts/extras.js";
import type { Lease, Unsaved } from "../checkouts/pool.js";
import { restoreSetAside } from "../checkouts/set-aside-folder.js";
import { type SnapshotRules, captureBaseline, takeSnapshot, toByteString } from "../checkouts/snapshot.js";
import { commitTree, overlayTree } from "../git/objects.js";
import { updateRef } from "../git/refs.js";
import { resolveCommit } from "../git/repository.js";
import { learnSecrets } from "../secrets/load.js";
import type { Workspace } from "./workspace.js";

const MAX_RECOVERY_TRIES = 40;
const RECOVERY_PAUSE_MS = 250;

function buildSnapshotRules({ rulebook }: Settings, base: string, aside: readonly string[]): SnapshotRules {
  return { base, aside, refusesKeys: deniesKeys(rulebook) };
}

/** Gives a job's baseline a ref. Without one, `git gc` could delete the tree before the work is saved. */
export async function protectBaseline({ repository: { git } }: Checkout, job: PhaseJob, tree: string): Promise<void> {
  const commit = await commitTree(git, { tree, parent: job.base, message: "After setup\n" });
  await updateRef(git, nameSetupRef(job.run, job.id), commit);
}

/** Records the files of a prepared checkout. Whatever differs from this later is the job's work. */
export async function recordBaseline(checkout: Checkout, job: PhaseJob, baseTree: string): Promise<Unsaved> {
  const { run, id, task, base, settings } = job;
  const extras = listExtras(settings).map(toByteString);
  const { tree: baseline, aside } =
    job.setup === undefined
      ? { tree: baseTree, aside: extras }
      : await captureBaseline(checkout, buildSnapshotRules(settings, baseTree, extras));
  if (baseline !== baseTree) await protectBaseline(checkout, job, baseline);
  const secrets = (settings.secrets ?? []).filter((name) => process.env[name]);
  return { run, job: id, task: task.id, base, baseTree, baseline, aside, settings, secrets };
}

/**
 * Saves what differs in a checkout since `setup`, as a commit on the attempt's base.
 * It returns null if nothing differs.
 */
export async function saveWork(workspace: Workspace, lease: Lease): Promise<string | null> {
  const { git } = workspace.repository;
  const note = lease.unsaved;
  if (!note || !fs.existsSync(lease.checkout.tree))
    throw new CannotGoOn(
      `The checkout ${lease.checkout.tree} was deleted while it was in use. Resume to do that phase again.`,
    );
  const { run, job, task, base, baseTree, baseline, aside, settings } = note;
  const tree = await overlayTree(
    git,
    baseTree,
    baseline,
    await takeSnapshot(lease.checkout, buildSnapshotRules(settings, baseTree, aside)),
  );
  const message = `Work on ${toOneLine(task)}, not countersigned\n`;
  const commit = tree === baseTree ? null : await commitTree(git, { tree, parent: base, message });
  if (commit !== null) await workspace.publish(nameJobRef(run, job), commit);
  lease.unsaved = undefined;
  return commit;
}

/** Saves the work that dead processes left in their checkouts. */
export function recoverWork(workspace: Workspace, run: string): Promise<void> {
  return workspace.checkouts.recover(run, async (lease) => {
    const { task, base, baseline, settings, secrets } = requireDefined(
      lease.unsaved,
      "the note on the checkout's work",
    );
    const unset = secrets.filter((name) => !process.env[name]);
    // With the files or their base gone, as after a run was removed by hand, there is nothing to save.
    if (!fs.existsSync(lease.checkout.tree) || !(await resolveCommit(workspace.repository.git, base))) {
      lease.unsaved = undefined;
      return;
    }
    if (unset.length > 0) {
      throw new CannotGoOn(
        `The unfinished work on ${toOneLine(task)} must be searched for ${listSome(unset)} before it is saved. Set that as it was, then resume.`,
      );
    }
    await learnSecrets(settings, workspace.repository.root);
    restoreSetAside(lease.checkout.tree);
    await lease.checkout.adopt(base, baseline);
    await saveWork(workspace, lease);
  });
}

/** Finds the newest work of an attempt: what its last unfinished job left, or else what the log names. */
export async function findLatestWork(
  workspace: Workspace,
  run: string,
  { work, unfinished }: { work: string | null; unfinished: readonly number[] },
): Promise<string | null> {
  for (let tries = 0; unfinished.length > 0 && tries < MAX_RECOVERY_TRIES; tries++) {
    await recoverWork(workspace, run);
    // Another worker on this machine may be saving it just now.
    if (!workspace.checkouts.holdsWorkOf(run, unfinished)) break;
    await sleep(RECOVERY_PAUSE_MS);
  }
  for (const job of unfinished.toReversed()) {
    const commit = await workspace.find(nameJobRef(run, job));
    if (commit !== undefined) return commit;
  }
  if (work !== null) await workspace.fetch([work]);
  return work;
}
