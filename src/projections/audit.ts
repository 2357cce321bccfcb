// What `audit` prints for people.
import { formatCount, shortenHash } from "../base/text/clip.js";
import { toOneLine } from "../base/text/escape.js";
import { type Evidence, type Verdict, denies, selectObjections } from "../model/findings.js";
import { formatFinding } from "./attempts.js";

export interface Audit extends Verdict {
  base: string;
  head: string;
  merge_base: string;
  paths: string[];
  /** The evidence, with each output as text instead of a blob's hash. */
  evidence: Evidence[];
}

export function formatAudit({ status, findings, notes = [], evidence, paths, head, merge_base }: Audit): string {
  const runs = evidence.map(
    ({ kind, command, exit, tree }) =>
      `  ${kind.padEnd(11)}  ${(exit === null ? "stopped" : `exit ${exit}`).padEnd(8)}  tree ${shortenHash(tree)}  ${toOneLine(command, 100)}`,
  );
  const change = `${formatCount(paths.length, "file")} changed in ${shortenHash(merge_base)}..${shortenHash(head)}`;
  const against = selectObjections(findings).length;
  const refusal = denies(findings)
    ? `Refused, with ${formatCount(against, "objection")}`
    : `Not approved yet, with ${formatCount(against, "question")} for a person`;
  const verdict = `${status === "approved" ? "Approved" : refusal}: ${change}.`;
  const hint = findings.some(({ allowed_by }) => allowed_by === "changes_tests")
    ? "If this change is meant to alter what its tests expect, pass --changes-tests."
    : "";
  const noted = notes.map((note) => `note: ${toOneLine(note, 2000)}`).join("\n");
  return [...findings.map(formatFinding), noted, runs.length > 0 && `Ran:\n${runs.join("\n")}`, `${verdict}\n${hint}`]
    .filter(Boolean)
    .join("\n\n");
}
