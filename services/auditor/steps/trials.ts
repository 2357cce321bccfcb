import type { AuditStepResult } from "../../../machines/auditor.js";
import { runTrials } from "../../../src/integrity/trials/trials.js";
import type { Evidence } from "../../../src/model/findings.js";
import { type AuditContext, applyRuleLevels, getAuditJob, getProduct } from "../context.js";
import { createTrialRunner } from "../trial-runner.js";

/** Runs the trials that src/integrity chooses for the change.  */
export async function runChangeTrials(audit: AuditContext): Promise<AuditStepResult> {
  const { task, settings } = getAuditJob(audit, "gate");
  const evidence: Evidence[] = [];
  const runner = createTrialRunner(audit, task, getProduct(audit, "candidate"), getProduct(audit, "gate"), evidence);
  const { findings, notes } = await runTrials(getProduct(audit, "analysis"), runner, settings.rulebook.rules);
  audit.trials = evidence;
  return { findings: applyRuleLevels(audit, findings), evidence, notes };
}
