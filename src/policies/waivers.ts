// Decides which objections a person's approval waives.
import type { Finding } from "../model/findings.js";
import { findRule } from "./index.js";

export function isWaivable({ rule }: Finding): boolean {
  return findRule(rule)?.waivable ?? true;
}

/** Returns the findings, with those that a person has waived turned into warnings. */
export function waive(findings: readonly Finding[], waived: readonly Finding[] = []): Finding[] {
  const covers = (seen: Finding, found: Finding): boolean =>
    seen.rule === found.rule && seen.message === found.message && seen.path === found.path;
  return findings.map((found) =>
    found.severity !== "warn" && isWaivable(found) && waived.some((seen) => covers(seen, found))
      ? markAsWaived(found)
      : found,
  );
}

export function markAsWaived(finding: Finding): Finding {
  return { ...finding, severity: "warn", message: `Waived by a person: ${finding.message}` };
}
