import type { AuditStepResult } from "../../../machines/auditor.js";
import { analyseChange } from "../../../src/integrity/analysis.js";
import { listTestEdits } from "../../../src/integrity/test-edits.js";
import { listTrackedFiles } from "../../checkouts/tracked.js";
import { loadParser } from "../../parser/parser.js";
import { type AuditContext, getAuditJob, getProduct } from "../context.js";

/** Reads what the change does to the tests, without running any of its code. */
export async function analyseTests(audit: AuditContext): Promise<AuditStepResult> {
  const { task } = getAuditJob(audit, "gate");
  const files = await listTrackedFiles(getProduct(audit, "gateCheckout").checkout);
  audit.analysis = await analyseChange(task, getProduct(audit, "candidate").changes, files, loadParser);
  const edits = listTestEdits(audit.analysis);
  return edits.length > 0 ? { details: { test_edits: edits } } : {};
}
