import { COMMAND_RULES } from "./command-rules.js";
import { diffSize } from "./diff-size.js";
import { empty } from "./empty.js";
import type { Policy } from "./policy.js";
import { reportPolicy } from "./report.js";
import { scope } from "./scope.js";
import { secretsInChange } from "./secrets-in-change.js";
import { tools } from "./tools.js";
import { unapproved } from "./unapproved.js";

export const BUILT_IN_POLICIES: readonly Policy[] = [
  scope,
  tools,
  unapproved,
  ...COMMAND_RULES,
  empty,
  reportPolicy,
  diffSize,
  secretsInChange,
];

/** Rules whose findings mean that there is nothing to trust, so the config's `rules` cannot lower them. */
export const FIXED_RULES = ["gate", "policy-error", "protocol", "timeout", "conflict", "size"];

/** Rules that `rules` can tune but that are no policies. */
export const OTHER_RULES = ["evidence", "review", "diagnostics", "test-integrity", "test-first", "gate-rewrites"];
