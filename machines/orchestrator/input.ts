// What the orchestrator decides on.
import type { DataOf } from "../../src/events/schema.js";
import type { Finding } from "../../src/model/findings.js";
import type { PersonDecision } from "../../src/protocol/decision.js";
import type { Call, Trouble, WorkerResult } from "../../src/protocol/messages.js";

/** The result of a job that the orchestrator does itself. */
export type OwnResult = { kind: "landed"; commit: string } | { kind: "kept"; commit: string | null } | Trouble;

/** Inputs are never logged or replayed; only the events that they lead to are. */
export type Input =
  | { type: "tick" }
  | { type: "resume"; unsandboxed?: string }
  | { type: "reload"; data: DataOf<"config.reloaded"> }
  | { type: "limits"; data: DataOf<"limits.changed"> }
  /** A decision that does not fit the state throws BadInput. `unattended` says that nobody drives the run, so no job is to be ordered. */
  | { type: "decision"; decision: PersonDecision; unattended?: boolean }
  | { type: "halt"; reason: string }
  | { type: "result"; job: number; worker: string; ms: number; result: WorkerResult | OwnResult }
  | { type: "stopped"; job: number; reason: "interrupted" | "lost" }
  /** For an action, `findings` is the auditor's answer. */
  | { type: "call"; job: number; number: number; call: Call; findings?: Finding[] };
