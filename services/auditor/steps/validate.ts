import type { AuditStepResult } from "../../../machines/auditor.js";
import type { CommandResult } from "../command-result.js";
import { type AuditContext, getAuditJob, getProduct } from "../context.js";
import { judgeCommands } from "../gates.js";
import { findKeptResults } from "../run-on-tree.js";

/** Runs all of a validation's commands and then all of its hidden gates, even after one has failed. */
export async function runValidation(audit: AuditContext): Promise<AuditStepResult> {
  const { commands, hidden = [], criteria } = getAuditJob(audit, "validation");
  const { run, tree } = getProduct(audit, "gateCheckout");
  const requests = [
    ...commands.map((command) => ({ kind: criteria ? "kill criterion" : "validation", command })),
    ...hidden.map((command) => ({ kind: "hidden_gate", command })),
  ];
  // A kill criterion may watch something outside the tree, so it always runs.
  const kept = criteria ? [] : await findKeptResults(audit, tree, requests);
  const results: CommandResult[] = [];
  for (const { kind, command } of requests.slice(0, requests.length - kept.length))
    results.push(await run(kind, command));
  return judgeCommands([...results, ...kept], audit.timeout);
}
