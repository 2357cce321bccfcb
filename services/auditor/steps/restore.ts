import type { AuditStepResult } from "../../../machines/auditor.js";
import { judgeRewrites } from "../../../src/integrity/rewrites.js";
import { listModified } from "../../checkouts/modified.js";
import { type AuditContext, applyRuleLevels, getProduct } from "../context.js";

/** Undoes what the gate did to tracked files, and reports which files it changed. */
export async function restoreTrackedFiles(audit: AuditContext): Promise<AuditStepResult> {
  const { checkout } = getProduct(audit, "gateCheckout");
  const paths = await listModified(checkout);
  if (paths.length > 0) await checkout.load(getProduct(audit, "candidate").commit.tree);
  return { findings: applyRuleLevels(audit, judgeRewrites(getProduct(audit, "analysis"), paths)) };
}
