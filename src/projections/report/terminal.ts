// The final report, for a terminal.
import { shortenHash } from "../../base/text/clip.js";
import { toOneLine } from "../../base/text/escape.js";
import { formatAdvice } from "../branches.js";
import { formatSteps } from "../step-list.js";
import type { Gap, Proof, ReportFacts, TaskResult } from "./facts.js";
import {
  explainNoValidation,
  formatAssignee,
  formatEffort,
  formatHeadline,
  formatResultStatus,
  selectListedTasks,
  takeFirst,
} from "./wording.js";

const CONCERNS_PER_TASK = 5;

function formatProof({ command, passed, line }: Proof): string {
  return `${toOneLine(command, 100)} ${passed ? "passed" : "failed"}${line && `: ${line}`}`;
}

function formatTask(task: TaskResult): string[] {
  const { id, title, commit, proof, concerns, notes = [] } = task;
  const unsaid = concerns.length - CONCERNS_PER_TASK;
  const details = [
    task.ms > 0 && `by       ${toOneLine(formatAssignee(task))}; ${formatEffort(task)}`,
    task.ms === 0 && task.authors && `by       ${toOneLine(formatAssignee(task))}`,
    proof && `gate     ${formatProof(proof)}`,
    ...concerns.slice(0, CONCERNS_PER_TASK).map((concern) => `concern  ${toOneLine(concern, 600)}`),
    unsaid > 0 && `         and ${unsaid} more`,
    ...notes.map((note) => `note     ${toOneLine(note, 600)}`),
  ];
  const name = toOneLine(title === id ? id : `${id}: ${title}`, 120);
  return [
    `${name} — ${formatResultStatus(task)}${commit ? `, ${shortenHash(commit)}` : ""}`,
    ...details.flatMap((line) => (line ? `  ${line}` : [])),
  ];
}

function formatGap({ about, status, why, cure, next }: Gap): string[] {
  const lines = cure === undefined ? why : [...why, `what to do: ${cure}`];
  const steps = formatSteps(next).split("\n").slice(1);
  return [`${toOneLine(about, 200)} — ${status}`, ...lines.map((line) => `  ${toOneLine(line, 600)}`), ...steps];
}

/** Joins reasons on one line. Some are sentences, and some are only phrases. */
function runOn(reasons: readonly string[]): string {
  return reasons.reduce((line, reason) => `${line}${/^$|[.:!?]$/.test(line) ? "" : ";"} ${reason}`, "").trim();
}

function formatSection(heading: string, lines: readonly string[], none = "None."): string {
  return [heading, ...(lines.length > 0 ? lines : [none]).map((line) => `  ${line}`)].join("\n");
}

export function formatReport(facts: ReportFacts, note = ""): string {
  const tasks = selectListedTasks(facts);
  const proofs = takeFirst(
    facts.validation.proofs.toSorted((a, b) => Number(a.passed) - Number(b.passed)),
    "command",
  );
  const assumptions = takeFirst(facts.assumptions, "assumption");
  const gaps = takeFirst(facts.gaps, "gap");
  const causes = facts.gaps
    .slice(0, 3)
    .map(({ about, status, why }) => `  ${toOneLine(`${about}, ${status}: ${runOn(why.slice(0, 2))}`, 240)}`);
  const place = facts.branch === undefined ? "" : `, on ${facts.branch} at ${shortenHash(facts.head)}`;
  const where = `${toOneLine(facts.name, 100)}${place}; ${formatEffort(facts)}`;
  return [
    [formatHeadline(facts), ...causes, where].join("\n"),
    formatSection("Result", [...tasks.shown.flatMap(formatTask), ...tasks.rest]),
    formatSection("Validation", [...proofs.shown.map(formatProof), ...proofs.rest], explainNoValidation(facts)),
    formatSection("Assumptions", [...assumptions.shown.map((one) => toOneLine(one, 600)), ...assumptions.rest]),
    formatSection("Gaps", [...gaps.shown.flatMap(formatGap), ...gaps.rest]),
    formatAdvice({ note, steps: facts.next }),
  ].join("\n\n");
}
