// The built-in rules. Each has a page in docs/rules.
import { destructive } from "./destructive.js";
import { diffSize } from "./diff-size.js";
import { empty } from "./empty.js";
import { gitState } from "./git-state.js";
import { install } from "./install.js";
import { longLived } from "./long-lived.js";
import type { Policy } from "./policy.js";
import { publish } from "./publish.js";
import { remoteCode } from "./remote-code.js";
import { reportPolicy } from "./report.js";
import { scope } from "./scope.js";
import { secretsInChange } from "./secrets-in-change.js";
import { secrets } from "./secrets.js";
import { tools } from "./tools.js";
import { unapproved } from "./unapproved.js";
import { unparsed } from "./unparsed.js";

/** A named reason to object. */
export interface Rule {
  name: string;
  /** Whether the config's `rules` can lower it. False where a finding means that there is nothing to trust. */
  configurable: boolean;
  /** Whether a person's approval can pass it. False where a finding means that the change was not shown to work. */
  waivable: boolean;
  /** The policies that check it, each with the rule's name. Empty if the auditor or the orchestrator checks it. */
  policies: readonly Policy[];
}

/** Policies are asked in this order, so their findings come in this order. */
export const RULES: readonly Rule[] = [
  { name: "scope", configurable: true, waivable: true, policies: [scope] },
  { name: "tools", configurable: true, waivable: true, policies: [tools] },
  { name: "unapproved", configurable: true, waivable: true, policies: [unapproved] },
  { name: "empty", configurable: true, waivable: true, policies: [empty] },
  { name: "report", configurable: true, waivable: true, policies: [reportPolicy] },
  { name: "diff-size", configurable: true, waivable: true, policies: [diffSize] },
  { name: "git-state", configurable: true, waivable: true, policies: [gitState] },
  { name: "install", configurable: true, waivable: true, policies: [install] },
  { name: "long-lived", configurable: true, waivable: true, policies: [longLived] },
  { name: "destructive", configurable: true, waivable: true, policies: [destructive] },
  { name: "publish", configurable: true, waivable: true, policies: [publish] },
  { name: "remote-code", configurable: true, waivable: true, policies: [remoteCode] },
  { name: "secrets", configurable: true, waivable: true, policies: [secrets, secretsInChange] },
  { name: "unparsed", configurable: true, waivable: true, policies: [unparsed] },
  { name: "evidence", configurable: true, waivable: true, policies: [] },
  { name: "review", configurable: true, waivable: true, policies: [] },
  { name: "diagnostics", configurable: true, waivable: true, policies: [] },
  { name: "test-integrity", configurable: true, waivable: true, policies: [] },
  { name: "test-first", configurable: true, waivable: true, policies: [] },
  { name: "fitted", configurable: true, waivable: true, policies: [] },
  { name: "untested", configurable: true, waivable: true, policies: [] },
  { name: "shortcut", configurable: true, waivable: true, policies: [] },
  { name: "gate-rewrites", configurable: true, waivable: true, policies: [] },
  { name: "address-in-use", configurable: true, waivable: true, policies: [] },
  { name: "gate", configurable: false, waivable: false, policies: [] },
  { name: "policy-error", configurable: false, waivable: false, policies: [] },
  { name: "protocol", configurable: false, waivable: true, policies: [] },
  { name: "timeout", configurable: false, waivable: false, policies: [] },
  { name: "conflict", configurable: false, waivable: false, policies: [] },
  { name: "size", configurable: false, waivable: true, policies: [] },
];

/** Returns undefined for a rule that the list lacks, such as a user's own. Such a rule can be configured and waived. */
export function findRule(name: string): Rule | undefined {
  return RULES.find((rule) => rule.name === name);
}

export function isConfigurable(name: string): boolean {
  return findRule(name)?.configurable ?? true;
}

export function listBuiltInPolicies(): Policy[] {
  return RULES.flatMap(({ policies }) => policies);
}
