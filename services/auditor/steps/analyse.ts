import type { AuditStepResult } from "../../../machines/auditor.js";
import { analyseChange } from "../../../src/integrity/analysis.js";
import { TrackedFiles } from "../../checkouts/tracked.js";
import { type AuditContext, applyRuleLevels, getAuditJob, getProduct } from "../context.js";

/** Reads what the change does to the tests, without running any of its code. */
export function analyseTests(audit: AuditContext): AuditStepResult {
  const { task } = getAuditJob(audit, "gate");
  const files = new TrackedFiles(getProduct(audit, "gateCheckout").checkout);
  audit.analysis = analyseChange(task, getProduct(audit, "candidate").changes, files);
  return { findings: applyRuleLevels(audit, audit.analysis.findings) };
}
