import type { AuditStepResult } from "../../../machines/auditor.js";
import { requireDefined } from "../../../src/base/errors.js";
import { listSome } from "../../../src/base/text/clip.js";
import type { Task } from "../../../src/model/task.js";
import { failsAlike } from "../../../src/runners/same-failure.js";
import { type CommandResult, hasPassed } from "../command-result.js";
import { type AuditContext, getAuditJob, getProduct } from "../context.js";
import { judgeCommands } from "../gates.js";
import { findKeptResults } from "../run-on-tree.js";
import { runOnOwnBase } from "./clash.js";

/** An earlier pass will do, unless a later step needs to see the files that the gate makes or rewrites. */
async function findEarlierPass(audit: AuditContext, task: Task): Promise<CommandResult | undefined> {
  if (task.hidden_gate !== undefined || task.diagnostics !== undefined) return undefined;
  // A command that changed no file has its effect elsewhere, such as in a database, where no earlier gate has seen it.
  if (task.run !== undefined && getProduct(audit, "candidate").changes.length === 0) return undefined;
  const mayReuse = (earlier: CommandResult): boolean => hasPassed(earlier) && !earlier.rewrote;
  const { tree } = getProduct(audit, "gateCheckout");
  return (await findKeptResults(audit, tree, [{ kind: "gate", command: task.gate, mayReuse }]))[0];
}

/**
 * A failed gate is run again to rule out a flake, and on the work's own base to rule out a clash. If it fails there in
 * the same way, that one run rules out both, and the first failure stands.
 */
async function confirmEarlierFailure(audit: AuditContext, task: Task): Promise<CommandResult | undefined> {
  if (!getAuditJob(audit, "gate").mayHaveClashed || task.diagnostics !== undefined) return undefined;
  const mayReuse = (earlier: CommandResult): boolean => !hasPassed(earlier) && !earlier.rewrote;
  const { tree } = getProduct(audit, "gateCheckout");
  const [first] = await findKeptResults(audit, tree, [{ kind: "gate", command: task.gate, mayReuse }]);
  if (!first) return undefined;
  const [second] = await runOnOwnBase(audit);
  return second?.evidence.kind === "gate" && failsAlike(first, second) ? first : undefined;
}

function listNotes(gate: CommandResult): string[] {
  const stillRed = gate.evidence.known_failures;
  const isNamed = gate.runs.some(({ failuresOnly }) => !failuresOnly);
  return [
    ...(stillRed ? [`The gate counts as passed, with these known failures still red: ${listSome(stillRed, 20)}.`] : []),
    ...(hasPassed(gate) && !isNamed ? ["The gate did not name its tests, so it was judged by its exit code."] : []),
  ];
}

export async function runTaskGate(audit: AuditContext): Promise<AuditStepResult> {
  const { task } = getAuditJob(audit, "gate");
  audit.gate =
    (await findEarlierPass(audit, task)) ??
    (await confirmEarlierFailure(audit, task)) ??
    (await getProduct(audit, "gateCheckout").run("gate", task.gate));
  return { ...judgeCommands([audit.gate], audit.timeout), notes: listNotes(audit.gate) };
}

export async function runHiddenGate(audit: AuditContext): Promise<AuditStepResult> {
  const command = requireDefined(getAuditJob(audit, "gate").task.hidden_gate, "the hidden gate");
  audit.hiddenGate = await getProduct(audit, "gateCheckout").run("hidden_gate", command);
  return judgeCommands([audit.hiddenGate], audit.timeout);
}
