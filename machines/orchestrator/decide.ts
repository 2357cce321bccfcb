// decide(state, input, now) → events. Today's rules live under `decide/`; what they chose is written into the events.
import type { DataOf, Draft } from "../../src/events/schema.js";
import type { Finding } from "../../src/model/findings.js";
import type { PersonDecision } from "../../src/protocol/decision.js";
import type { Call, Trouble, WorkerResult } from "../../src/protocol/messages.js";
import { type RunState, isFinished, isLive } from "../../src/state/state.js";
import { wakeAccounts } from "./decide/accounts.js";
import { endRefusedAttempts } from "./decide/attempts.js";
import { onCall } from "./decide/calls.js";
import { checkCriteria } from "./decide/criteria.js";
import { Decision } from "./decide/decision.js";
import { windUp } from "./decide/ending.js";
import { changeLimits, enforceLimits } from "./decide/limits.js";
import { onDecision } from "./decide/people.js";
import { advanceQueue } from "./decide/queue.js";
import { onResult } from "./decide/results.js";
import { dispatchReady } from "./decide/schedule.js";
import { holdAtStopLine } from "./decide/stop-line.js";
import { onStopped } from "./decide/stops.js";

/** How the jobs that the orchestrator does itself end. */
export type OwnResult = { kind: "landed"; commit: string } | { kind: "kept"; commit: string | null } | Trouble;

/** Inputs are never logged or replayed; only the events that they lead to are. */
export type Input =
  | { type: "tick" }
  | { type: "resume"; unsandboxed?: string }
  | { type: "reload"; data: DataOf<"config.reloaded"> }
  | { type: "limits"; data: DataOf<"limits.changed"> }
  /** Throws BadInput if it does not fit. `unattended` says that nobody drives the run, so no job is to be ordered. */
  | { type: "decision"; decision: PersonDecision; unattended?: boolean }
  | { type: "halt"; reason: string }
  | { type: "result"; job: number; worker: string; ms: number; result: WorkerResult | OwnResult }
  | { type: "stopped"; job: number; reason: "interrupted" | "lost" }
  /** For an action, `findings` is the auditor's answer. */
  | { type: "call"; job: number; number: number; call: Call; findings?: Finding[] };

export function decide(state: RunState, input: Input, now: number): Draft[] {
  const decision = new Decision(state, now);
  react(decision, input);
  if (input.type === "limits" && decision.events.length === 0) return [];
  // A call changes nothing that scheduling reads, and it is the hot path.
  if (input.type !== "call" && !(input.type === "decision" && input.unattended)) settle(decision);
  const stillWaiting = state.phase === "waiting" && decision.state.phase === "waiting" && decision.events.length === 2;
  return input.type === "resume" && stillWaiting ? [] : decision.events;
}

function react(decision: Decision, input: Input): void {
  switch (input.type) {
    case "tick":
      return;
    case "resume":
      decision.offer({ type: "run.resumed", data: { unsandboxed: input.unsandboxed } });
      return;
    case "reload":
      if (!isFinished(decision.state)) decision.emit({ type: "config.reloaded", data: input.data });
      return;
    case "limits":
      return changeLimits(decision, input.data);
    case "decision":
      return onDecision(decision, input.decision);
    case "halt":
      return decision.halt(input.reason);
    case "result":
      return onResult(decision, input);
    case "stopped":
      return onStopped(decision, input.job, input.reason);
    case "call":
      return onCall(decision, input);
  }
}

/** Draws every consequence of the state. It reads the state alone, so it carries on from any event. */
function settle(decision: Decision): void {
  if (!isLive(decision.state)) return;
  wakeAccounts(decision);
  let before: RunState;
  do {
    before = decision.state;
    endRefusedAttempts(decision);
    advanceQueue(decision);
    checkCriteria(decision);
    dispatchReady(decision);
    holdAtStopLine(decision);
    enforceLimits(decision);
    windUp(decision);
  } while (decision.state !== before && isLive(decision.state));
}
