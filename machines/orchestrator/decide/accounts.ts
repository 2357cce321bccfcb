// After a rate limit or an outage, an account rests: it is not used for a while, and the phase starts again on another.
import { LIMITS } from "../../../src/base/limits.js";
import { clip } from "../../../src/base/text/clip.js";
import { LONGEST_TIMER_MS } from "../../../src/base/text/duration.js";
import { findAgent } from "../../../src/model/settings.js";
import type { Outcome } from "../../../src/protocol/messages.js";
import type { RunState, TaskState } from "../../../src/state/state.js";
import { findAssignee } from "../assignee.js";
import type { Decision } from "./decision.js";

/** An agent that lists no accounts uses this one. */
export const SOLE_ACCOUNT = "default";

/** Returns the first of an agent's accounts that does not rest. */
export function findFreeAccount(state: RunState, agent: string | undefined): string | undefined {
  if (agent === undefined) return SOLE_ACCOUNT;
  const names = findAgent(state.settings, agent)?.accounts.map(({ name }) => name) ?? [];
  const isResting = (name: string): boolean =>
    state.resting.some((rest) => rest.agent === agent && rest.account === name);
  return (names.length > 0 ? names : [SOLE_ACCOUNT]).find((name) => !isResting(name));
}

/** Returns an agent's resting accounts, if all of its accounts are resting. */
export function listRestingAccounts(state: RunState, agent: string | undefined): RunState["resting"] | undefined {
  return findFreeAccount(state, agent) === undefined ? state.resting.filter((rest) => rest.agent === agent) : undefined;
}

export function restAccount(
  decision: Decision,
  task: TaskState,
  account: string,
  { retry_after_ms: told, outage }: Extract<Outcome, { kind: "rate_limit" }>,
): void {
  const { agent = "" } = findAssignee(decision.state, task);
  const rounds = Math.floor(task.rateLimits / (findAgent(decision.state.settings, agent)?.accounts.length || 1));
  const [first, longest] =
    outage === undefined
      ? [LIMITS.blindRestMs, LIMITS.longestBlindRestMs]
      : [LIMITS.outageRestMs, LIMITS.longestOutageRestMs];
  const ms = told ?? Math.min(first * 2 ** rounds, longest);
  const until = decision.now + Math.min(Math.max(Math.ceil(ms), LIMITS.shortestRestMs), LONGEST_TIMER_MS);
  const cause = outage === undefined ? undefined : { outage: clip(outage, LIMITS.excerptChars) };
  decision.emit({ type: "account.resting", data: { agent, account, until, ...cause } });
}

export function wakeAccounts(decision: Decision): void {
  for (const { agent, account, until } of decision.state.resting) {
    if (until <= decision.now) decision.emit({ type: "account.rested", data: { agent, account } });
  }
}
