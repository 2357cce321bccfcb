import { LIMITS } from "../../../src/base/limits.js";
import { toOneLine } from "../../../src/base/text/escape.js";
import type { Decision } from "./decision.js";

/** Stops the run once a policy keeps failing, because no attempt could pass it. */
export function haltIfPolicyIsBroken(decision: Decision): void {
  const broken = decision.state.policyFailures?.find(({ count }) => count >= LIMITS.policyFailures);
  if (!broken) return;
  decision.halt(
    `The policy ${broken.policy} failed in the same way ${broken.count} times in a row (${toOneLine(broken.cause, 500)}). Mend it, then resume --reload.`,
  );
}
