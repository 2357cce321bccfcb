// Counts how often in a row each policy has failed in the same way.
import type { Event } from "../../../src/events/schema.js";
import { copyRun } from "../../../src/state/copies.js";
import type { RunState } from "../../../src/state/state.js";

/** An error's message often names the task or the file that was judged, so errors from one line count as the same. */
const findOrigin = (cause: string): string => /^[^\n:]+:\d+(?=: )/.exec(cause)?.[0] ?? cause;

/** A policy may fail in only one of its hooks, so each type of verdict ends only the counts that it began. */
export function countPolicyFailures(
  state: RunState,
  { type, data }: Event<"proposal.audited" | "action.audited" | "report.validated">,
): RunState {
  const { policyFailures: earlier = [] } = state;
  const errors = data.findings.filter(({ rule }) => rule === "policy-error");
  if (errors.length + earlier.length === 0) return state;
  const counted = errors.map(({ policy = "", actual = "" }) => {
    const same = earlier.find(
      (one) => one.verdict === type && one.policy === policy && findOrigin(one.cause) === findOrigin(actual),
    );
    return { verdict: type, policy, cause: actual, count: (same?.count ?? 0) + 1 };
  });
  return copyRun(state, { policyFailures: [...earlier.filter(({ verdict }) => verdict !== type), ...counted] });
}
