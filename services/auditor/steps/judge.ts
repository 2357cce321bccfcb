import type { AuditStepResult } from "../../../machines/auditor.js";
import { withoutHiddenGate } from "../../../src/model/task.js";
import { judgeProposal, judgeResult } from "../../../src/policies/judge.js";
import { createFileReaders } from "../../git/objects.js";
import { loadPolicySet } from "../../policies/policy-set.js";
import { type AuditContext, getAuditJob, getProduct } from "../context.js";

/** Asks the policies about the proposal, or about the change that was applied. */
export async function askPolicies(audit: AuditContext): Promise<AuditStepResult> {
  const { workspace, job } = audit;
  const policies = await loadPolicySet(job.settings.rulebook, workspace);
  if (job.kind === "proposal")
    return { findings: await judgeProposal(policies, { task: job.task, proposal: job.proposal }) };

  const { task, report, approved, touched } = getAuditJob(audit, "gate");
  const { commit, parentTree, changes } = getProduct(audit, "candidate");
  const readers = createFileReaders(workspace.repository.git, parentTree, commit.tree);
  return {
    findings: await judgeResult(policies, {
      task: withoutHiddenGate(task),
      report,
      approved,
      touched,
      changes,
      ...readers,
    }),
  };
}
