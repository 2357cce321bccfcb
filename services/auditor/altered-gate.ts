// What the steps for `fitted` and `untested` share: the changed source, and runs of the gate on altered trees.
import { type ChangedSources, isProductCode, readChangedSources } from "../../src/changed-source/sources.js";
import type { Edits } from "../../src/integrity/tree.js";
import type { Evidence } from "../../src/model/findings.js";
import type { GateOutcome } from "../../src/model/named-tests.js";
import { readTestResults } from "../../src/runners/results.js";
import { loadParser } from "../parser/parser.js";
import { type CommandResult, hasPassed } from "./command-result.js";
import { type AuditContext, getAuditJob, getProduct } from "./context.js";
import { type CommandRequest, runOnEditedTree } from "./run-on-tree.js";

/** The files are parsed once, by whichever step needs them first. */
export async function readSources(audit: AuditContext): Promise<ChangedSources> {
  if (audit.sources) return audit.sources;
  const files = getProduct(audit, "analysis").files.filter(
    ({ role, path }) => role === "source" && isProductCode(path),
  );
  return (audit.sources = readChangedSources(await loadParser(files.map(({ path }) => path)), files));
}

export function toGateOutcome(result: CommandResult): GateOutcome {
  const { ending, runs } = result;
  return { green: hasPassed(result), timedOut: ending.timedOut, tests: readTestResults(ending.output, runs).tests };
}

/** Runs the task's gate on the candidate with these edits, and adds the run to `evidence`. */
export async function runAlteredGate(
  audit: AuditContext,
  edits: Edits,
  request: Omit<CommandRequest, "command">,
  evidence: Evidence[],
): Promise<GateOutcome> {
  const command = getAuditJob(audit, "gate").task.gate;
  const ranInThisJob = ({ evidence: { tree } }: CommandResult): boolean =>
    [...getProduct(audit, "trials"), ...evidence].some((earlier) => earlier.tree === tree);
  // A failure that another job saw must never refuse this one.
  const mayReuse = request.mayReuse ?? ((earlier) => hasPassed(earlier) || ranInThisJob(earlier));
  const result = await runOnEditedTree(audit, getProduct(audit, "candidate"), edits, { ...request, command, mayReuse });
  if (!result.evidence.reused || !ranInThisJob(result)) evidence.push({ ...result.evidence, kind: request.kind });
  return toGateOutcome(result);
}
