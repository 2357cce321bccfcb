// The package's entry point. Whatever is exported here keeps working in every later release.
import type { HistoryAudit } from "../../src/projections/audit-history.js";
import type { Audit } from "../../src/projections/audit.js";
import type { PolicyReplay } from "../../src/projections/policy-replay.js";
import type { RunView } from "../../src/projections/status.js";
import type { AuditArguments, ReplayArguments, ReplayedState, RunArguments } from "./types.js";

export * from "../../src/index.js";
export type { Event } from "../../src/events/schema.js";
export type { Finding } from "../../src/model/findings.js";
export type { AuditArguments, CallError, PlanObject, ReplayArguments, ReplayedState, RunArguments } from "./types.js";
export type { Audit, HistoryAudit, PolicyReplay, RunView };

/** Nothing more is loaded until a function is called, so importing the package stays cheap. */
async function call(command: "audit" | "run" | "replay", fields: unknown): Promise<unknown> {
  const { callInChild } = await import("./call.js");
  return callInChild(command, fields);
}

/** Judges a change that anyone made, as `countersign audit` does. A refusal is a result, not an error. */
export function audit(fields?: AuditArguments & { each?: false; sarif?: string }): Promise<Audit>;
export function audit(fields: AuditArguments & { each: true }): Promise<HistoryAudit>;
export function audit(fields: AuditArguments & { sarif: true }): Promise<object>;
export function audit(fields: unknown = {}): Promise<unknown> {
  return call("audit", fields);
}

/** Runs a plan until it ends or waits, as `countersign run` does. A plan that has a run already resumes it. */
export function run(fields: RunArguments): Promise<RunView>;
export function run(fields: unknown = {}): Promise<unknown> {
  return call("run", fields);
}

/** Computes a run's state from its events alone, or with `policy`, the verdicts that one more policy would change. */
export function replay(fields: ReplayArguments & { policy: string }): Promise<PolicyReplay>;
export function replay(fields?: ReplayArguments & { step?: boolean }): Promise<ReplayedState>;
export function replay(fields: unknown = {}): Promise<unknown> {
  return call("replay", fields);
}
