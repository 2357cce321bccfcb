// What the findings of the rule test-integrity have in common.
import { type Finding, deny } from "../model/findings.js";

export const RULE = "test-integrity";

/** Adds to a finding that a task with `changes_tests` may make the change. */
export function markAsTestChange(finding: Finding): Finding {
  const message = `${finding.message} Only a task with changes_tests may do otherwise.`;
  return { ...finding, message, allowed_by: "changes_tests" };
}

export function denyTestChange(message: string, details: Partial<Finding>): Finding {
  return markAsTestChange(deny(RULE, message, details));
}
