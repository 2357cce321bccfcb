import type { AuditStepResult } from "../../../machines/auditor.js";
import { requireDefined } from "../../../src/base/errors.js";
import { type AuditContext, getAuditJob, getProduct } from "../context.js";
import { judgeCommands } from "../gates.js";

export async function runTaskGate(audit: AuditContext): Promise<AuditStepResult> {
  const { task } = getAuditJob(audit, "gate");
  audit.gate = await getProduct(audit, "gateCheckout").run("gate", task.gate);
  return judgeCommands([audit.gate], audit.timeout);
}

export async function runHiddenGate(audit: AuditContext): Promise<AuditStepResult> {
  const command = requireDefined(getAuditJob(audit, "gate").task.hidden_gate, "the hidden gate");
  audit.hiddenGate = await getProduct(audit, "gateCheckout").run("hidden_gate", command);
  return judgeCommands([audit.hiddenGate], audit.timeout);
}
