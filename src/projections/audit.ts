// The verdict of `audit`, and what it prints for people.
import { formatCount, shortenHash } from "../base/text/clip.js";
import { toOneLine } from "../base/text/escape.js";
import { type Evidence, type Finding, type Verdict, denies, selectObjections } from "../model/findings.js";
import { formatFinding } from "./attempts.js";

export interface Audit extends Verdict {
  base: string;
  /** For uncommitted work, this is a commit that no ref names. */
  head: string;
  merge_base: string;
  /** True if the head is the working tree, or with `staged` the index. */
  uncommitted?: boolean;
  staged?: boolean;
  paths: string[];
  /** The place that stands for the whole change. */
  first_change?: { path: string; line: number };
  /** The evidence, with each output as text instead of a blob's hash. */
  evidence: Evidence[];
}

/** Code hosts show only what is on a changed line, so a finding about the whole change goes on the first one. */
export function locateFinding(
  { path, line = 1 }: Finding,
  firstChange: Audit["first_change"],
): { path: string; line: number } {
  if (path === undefined) return firstChange ?? { path: ".", line: 1 };
  return { path, line: Math.max(1, Math.floor(line)) };
}

/** The verdict in one sentence. */
export function describeAudit({ status, findings, paths, head, merge_base, uncommitted, staged }: Audit): string {
  const from = shortenHash(merge_base);
  const range = uncommitted
    ? `in the ${staged ? "index" : "working tree"} since ${from}`
    : `in ${from}..${shortenHash(head)}`;
  const change = `${formatCount(paths.length, "file")} changed ${range}`;
  if (status === "approved")
    return paths.length > 0 ? `Approved: ${change}.` : `Nothing to audit: no file changed ${range}.`;
  const against = selectObjections(findings).length;
  return denies(findings)
    ? `Refused, with ${formatCount(against, "objection")}: ${change}.`
    : `Not approved yet, with ${formatCount(against, "question")} for a person: ${change}.`;
}

/** Whether `--changes-tests` would lift some objection. */
export function objectsToChangedTests({ findings }: Audit): boolean {
  return selectObjections(findings).some(({ allowed_by }) => allowed_by === "changes_tests");
}

function formatFindingWithPlace(finding: Finding): string {
  const { path, line } = finding;
  return (
    formatFinding(finding) + (path === undefined || line === undefined ? "" : `\n  at: ${toOneLine(path)}:${line}`)
  );
}

function suggestNextStep(audit: Audit): string {
  if (objectsToChangedTests(audit))
    return "If this change is meant to alter what its tests expect, pass --changes-tests.";
  return audit.paths.length > 0 || audit.staged
    ? ""
    : "To judge the last commit, pass --base HEAD~. For the last 20, pass --each --base HEAD~20.";
}

export function formatAudit(audit: Audit): string {
  const { findings, notes = [], evidence } = audit;
  const runs = evidence.map(
    ({ kind, command, exit, tree }) =>
      `  ${kind.padEnd(11)}  ${(exit === null ? "stopped" : `exit ${exit}`).padEnd(8)}  tree ${shortenHash(tree)}  ${toOneLine(command, 100)}`,
  );
  return [
    ...findings.map(formatFindingWithPlace),
    notes.map((note) => `note: ${toOneLine(note, 2000)}`).join("\n"),
    runs.length > 0 && `Ran:\n${runs.join("\n")}`,
    `${describeAudit(audit)}\n${suggestNextStep(audit)}`,
  ]
    .filter(Boolean)
    .join("\n\n");
}
