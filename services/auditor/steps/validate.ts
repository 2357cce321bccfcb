import type { AuditStepResult } from "../../../machines/auditor.js";
import { type AuditContext, getAuditJob, getProduct } from "../context.js";
import { type CommandResult, judgeCommands } from "../gates.js";

/** Runs all of a validation's commands and then all of its hidden gates, even after one has failed. */
export async function runValidation(audit: AuditContext): Promise<AuditStepResult> {
  const { commands, hidden = [], criteria } = getAuditJob(audit, "validation");
  const { run } = getProduct(audit, "gateCheckout");
  const results: CommandResult[] = [];
  for (const command of commands) results.push(await run(criteria ? "kill criterion" : "validation", command));
  for (const command of hidden) results.push(await run("hidden_gate", command));
  return judgeCommands(results, audit.timeout);
}
