// What the steps of one audit job share.
import { requireDefined } from "../../src/base/errors.js";
import type { ChangedSources } from "../../src/changed-source/sources.js";
import type { ChangeAnalysis } from "../../src/integrity/analysis.js";
import type { Evidence, Finding } from "../../src/model/findings.js";
import { applyLevels } from "../../src/policies/judge.js";
import type { AuditJob } from "../../src/protocol/messages.js";
import type { CommandResult, GateSetting } from "./command-result.js";
import type { GateCheckout } from "./gates.js";
import type { Candidate } from "./run-on-tree.js";

/** What one step leaves for the later ones. */
interface StepProducts {
  /** `apply` leaves the applied change. */
  candidate: Candidate;
  /** `prepare` leaves the checkout, and `release` takes it away. */
  gateCheckout: GateCheckout;
  /** `analyse` leaves what it read of the change. */
  analysis: ChangeAnalysis;
  /** `runGate` leaves the gate's result. */
  gate: CommandResult;
  /** `runGate` or `checkForClash` leaves the results of the gates on the base that the work was written on. */
  ownBase: CommandResult[];
  /** `runHiddenGate` leaves the hidden gate's result. */
  hiddenGate: CommandResult;
  /** `runTrials` leaves the evidence of its runs. */
  trials: Evidence[];
  /** `checkFitted` or `runMutants` leaves the parsed source. */
  sources: ChangedSources;
}

export interface AuditContext extends GateSetting, Partial<StepProducts> {
  job: AuditJob;
}

/** Returns what an earlier step left. If it is missing, the chart has the steps in the wrong order. */
export function getProduct<Name extends keyof StepProducts>(
  audit: Partial<StepProducts>,
  name: Name,
): StepProducts[Name] {
  return requireDefined<StepProducts[Name]>(audit[name], `the audit's ${name}`);
}

/** Returns the job, for a step that serves only one kind of job. */
export function getAuditJob<Kind extends AuditJob["kind"]>(
  { job }: AuditContext,
  kind: Kind,
): Extract<AuditJob, { kind: Kind }> {
  if (job.kind !== kind) throw new Error(`A step for a ${kind} job was run for a ${job.kind} job.`);
  return job as Extract<AuditJob, { kind: Kind }>;
}

/** Gives each finding the severity that the config sets for its rule. */
export function applyRuleLevels({ job }: AuditContext, findings: readonly Finding[]): Finding[] {
  return applyLevels(findings, job.settings.rulebook.rules);
}
