import type { AuditStepResult } from "../../../machines/auditor.js";
import { analyseChange } from "../../../src/integrity/analysis.js";
import { listTrackedFiles } from "../../checkouts/tracked.js";
import { type AuditContext, applyRuleLevels, getAuditJob, getProduct } from "../context.js";

/** Reads what the change does to the tests, without running any of its code. */
export async function analyseTests(audit: AuditContext): Promise<AuditStepResult> {
  const { task } = getAuditJob(audit, "gate");
  const files = await listTrackedFiles(getProduct(audit, "gateCheckout").checkout);
  audit.analysis = analyseChange(task, getProduct(audit, "candidate").changes, files);
  return { findings: applyRuleLevels(audit, audit.analysis.findings) };
}
