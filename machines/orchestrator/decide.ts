// `decide` turns the state and an input into new events.
// Its rules are in `decide/`, and the events record what they chose.
import type { Draft } from "../../src/events/schema.js";
import { type RunState, isFinished, isLive } from "../../src/state/state.js";
import { wakeAccounts } from "./decide/accounts.js";
import { holdForApproval } from "./decide/approvals.js";
import { endRefusedAttempts } from "./decide/attempts.js";
import { haltIfPolicyIsBroken } from "./decide/broken-policy.js";
import { handleCall } from "./decide/calls.js";
import { checkCriteria } from "./decide/criteria.js";
import { Decision } from "./decide/decision.js";
import { endRunIfIdle } from "./decide/ending.js";
import { changeLimits, enforceLimits } from "./decide/limits.js";
import { handleDecision } from "./decide/people.js";
import { advanceQueue } from "./decide/queue.js";
import { handleResult } from "./decide/results.js";
import { dispatchReady } from "./decide/schedule.js";
import { handleStoppedJob } from "./decide/stopped-jobs.js";
import type { Input } from "./input.js";

export function decide(state: RunState, input: Input, now: number): Draft[] {
  const decision = new Decision(state, now);
  handleInput(decision, input);
  if (input.type === "limits" && decision.events.length === 0) return [];
  // A call changes nothing that scheduling reads, and it is the hot path.
  if (input.type !== "call" && !(input.type === "decision" && input.unattended)) addConsequences(decision);
  const stillWaiting = state.phase === "waiting" && decision.state.phase === "waiting" && decision.events.length === 2;
  return input.type === "resume" && stillWaiting ? [] : decision.events;
}

function handleInput(decision: Decision, input: Input): void {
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
      return handleDecision(decision, input.decision);
    case "halt":
      return decision.halt(input.reason);
    case "result":
      return handleResult(decision, input);
    case "stopped":
      return handleStoppedJob(decision, input.job, input.reason);
    case "call":
      handleCall(decision, input);
      return haltIfPolicyIsBroken(decision);
  }
}

/** Adds every event that follows from the state. It reads only the state, so it can continue after any event. */
function addConsequences(decision: Decision): void {
  if (!isLive(decision.state)) return;
  wakeAccounts(decision);
  let before: RunState;
  do {
    before = decision.state;
    endRefusedAttempts(decision);
    advanceQueue(decision);
    haltIfPolicyIsBroken(decision);
    if (!isLive(decision.state)) return;
    checkCriteria(decision);
    dispatchReady(decision);
    holdForApproval(decision);
    enforceLimits(decision);
    endRunIfIdle(decision);
  } while (decision.state !== before && isLive(decision.state));
}
