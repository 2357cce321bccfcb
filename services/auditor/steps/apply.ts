import type { AuditStepResult } from "../../../machines/auditor.js";
import { listSome } from "../../../src/base/text/clip.js";
import { type Finding, deny } from "../../../src/model/findings.js";
import { nameJobRef } from "../../../src/model/refs.js";
import type { GateJob } from "../../../src/protocol/messages.js";
import { formatPatch, readChanges } from "../../git/changes.js";
import { applyWork, readCommit } from "../../git/objects.js";
import { pickWork } from "../../git/pick.js";
import { findAddedTokens, findUnfitFiles } from "../../git/secrets-in-change.js";
import { learnSecrets } from "../../secrets/load.js";
import { type AuditContext, applyRuleLevels, getAuditJob } from "../context.js";

/** Applies the change on top of the head and the changes ahead of it in the queue. A conflict is a finding. */
export async function applyChange(audit: AuditContext): Promise<AuditStepResult> {
  const { workspace } = audit;
  const { git } = workspace.repository;
  const job = getAuditJob(audit, "gate");
  const { head, ahead, work } = job;
  const applyTo = job.transplanted ? pickWork : applyWork;

  await workspace.fetch([head, ...ahead, ...(work === null ? [] : [work])]);
  let parent = await readCommit(git, head);
  for (const other of ahead) {
    // A change that does not apply will be refused, so the next one is applied without it.
    const stacked = await applyTo(git, parent, other);
    if ("commit" in stacked) parent = stacked.commit;
  }
  const merged = work === null ? { commit: parent } : await applyTo(git, parent, work);
  if ("conflicts" in merged) {
    return { applied: { parent_tree: parent.tree, paths: [] }, findings: [describeConflict(job, merged.conflicts)] };
  }

  const { commit } = merged;
  if (commit.id !== work && commit.id !== head) await workspace.publish(nameJobRef(job.run, job.id), commit.id);
  const changes = await readChanges(git, parent.tree, commit.tree);
  await learnSecrets(job.settings, workspace.repository.root);
  audit.candidate = { commit, parent: parent.id, parentTree: parent.tree, changes };
  const patch = await workspace.blobs.put(formatPatch(changes));
  return {
    applied: { parent_tree: parent.tree, tree: commit.tree, paths: changes.map(({ path }) => path), patch },
    findings: [
      ...(await findUnfitFiles(git, parent.tree, changes)),
      ...applyRuleLevels(audit, await findAddedTokens(git, parent.tree, changes)),
    ],
  };
}

function describeConflict({ transplanted }: GateJob, paths: string[]): Finding {
  const message = `${transplanted ? "The new base or another task" : "Another task"} changed ${listSome(paths)} in the meantime.`;
  return deny("conflict", message, {
    advice: "Make the change again on the new files, keeping theirs.",
    expected: "a change that applies to the run branch",
    actual: `conflicts in ${listSome(paths, 40)}`,
  });
}
