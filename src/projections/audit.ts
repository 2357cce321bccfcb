// What `audit` prints for people.
import { count, shortHash } from "../base/text/clip.js";
import { oneLine } from "../base/text/escape.js";
import { type Evidence, type Verdict, objections } from "../model/findings.js";
import { findingText } from "./story.js";

export interface Audit extends Verdict {
  base: string;
  head: string;
  merge_base: string;
  paths: string[];
  /** The evidence, with each output as text instead of a blob's hash. */
  evidence: Evidence[];
}

export function auditText({ status, findings, evidence, paths, head, merge_base }: Audit): string {
  const runs = evidence.map(
    ({ kind, command, exit, tree }) =>
      `  ${kind.padEnd(11)}  ${(exit === null ? "stopped" : `exit ${exit}`).padEnd(8)}  tree ${shortHash(tree)}  ${oneLine(command, 100)}`,
  );
  const change = `${count(paths.length, "file")} changed in ${shortHash(merge_base)}..${shortHash(head)}`;
  const against = objections(findings).length;
  const verdict =
    status === "approved" ? `Approved: ${change}.` : `Refused, with ${count(against, "objection")}: ${change}.`;
  const hint = findings.some(({ allowed_by }) => allowed_by === "changes_tests")
    ? "If this change is meant to alter what its tests expect, pass --changes-tests."
    : "";
  return [...findings.map(findingText), runs.length > 0 && `Ran:\n${runs.join("\n")}`, `${verdict}\n${hint}`]
    .filter(Boolean)
    .join("\n\n");
}
