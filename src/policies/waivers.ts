// What a person's approval covers: those objections and those calls, and nothing else.
import { sameAction } from "../model/actions.js";
import type { Action } from "../model/agent-output.js";
import type { Finding } from "../model/findings.js";

/** No approval passes these: each means that the change was not shown to work. */
const UNWAIVABLE = ["gate", "timeout", "conflict", "policy-error"];

export function isWaivable({ rule }: Finding): boolean {
  return !UNWAIVABLE.includes(rule);
}

/** The findings, with those that a person has waived kept as warnings. */
export function waive(findings: readonly Finding[], waived: readonly Finding[] = []): Finding[] {
  const covers = (seen: Finding, found: Finding): boolean =>
    seen.rule === found.rule && seen.message === found.message && seen.path === found.path;
  return findings.map((found) =>
    found.severity !== "warn" && isWaivable(found) && waived.some((seen) => covers(seen, found))
      ? asWaived(found)
      : found,
  );
}

export function asWaived(finding: Finding): Finding {
  return { ...finding, severity: "warn", message: `Waived by a person: ${finding.message}` };
}

const isWriting = ({ tool }: Action): boolean => ["Write", "Edit", "Delete"].includes(tool);

/** Whether a call is the approved action. A change to a file is known by its path; any other call must be the very same. */
export function isApproved(action: Action, call: Action): boolean {
  if (call.tool === "Bash" || isWriting(call)) return sameAction(action, call);
  const sameTarget = action.tool === call.tool && (action.file_path ?? "") === (call.file_path ?? "");
  return sameTarget && (call.tool === "Read" || action.parameters === call.parameters);
}

/** What is left of a grant after a call was allowed. A file may be read or written again; all else is covered once. */
export function afterCall(granted: readonly Action[], call: Action): readonly Action[] {
  const index = call.tool === "Read" || isWriting(call) ? -1 : granted.findIndex((action) => isApproved(action, call));
  return index < 0 ? granted : granted.toSpliced(index, 1);
}
