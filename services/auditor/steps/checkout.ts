import type { AuditStepResult } from "../../../machines/auditor.js";
import { type Commit, readCommit } from "../../git/objects.js";
import { type AuditContext, getProduct } from "../context.js";
import { judgeCommands, openGateCheckout } from "../gates.js";

async function findCommit(audit: AuditContext): Promise<Commit> {
  const { workspace, job } = audit;
  if (job.kind !== "validation") return getProduct(audit, "candidate").commit;
  await workspace.fetch([job.head]);
  return readCommit(workspace.repository.git, job.head);
}

/** Takes a clean checkout of the commit that the job is about, and runs `setup` in it. */
export async function prepareGateCheckout(audit: AuditContext): Promise<AuditStepResult> {
  audit.gateCheckout = await openGateCheckout(audit, await findCommit(audit));
  const { failedSetup } = audit.gateCheckout;
  return failedSetup ? judgeCommands([failedSetup], audit.timeout) : {};
}

/** Gives the checkout back, if the job has one. */
export function releaseGateCheckout(audit: AuditContext): AuditStepResult {
  audit.gateCheckout?.release();
  audit.gateCheckout = undefined;
  return {};
}
