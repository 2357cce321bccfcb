// The final report, for a terminal.
import { shortHash } from "../../base/text/clip.js";
import { oneLine } from "../../base/text/escape.js";
import { stepsText } from "../next-steps.js";
import type { Gap, Proof, ReportFacts, TaskResult } from "./facts.js";
import { doerText, effortText, firstOf, headline, listedTasks, noValidation, statusText } from "./wording.js";

const CONCERNS_PER_TASK = 5;

function proofText({ command, passed, line }: Proof): string {
  return `${oneLine(command, 100)} ${passed ? "passed" : "failed"}${line && `: ${line}`}`;
}

function taskLines(task: TaskResult): string[] {
  const { id, title, commit, proof, concerns } = task;
  const unsaid = concerns.length - CONCERNS_PER_TASK;
  const details = [
    task.ms > 0 && `by       ${oneLine(doerText(task))}; ${effortText(task)}`,
    proof && `gate     ${proofText(proof)}`,
    ...concerns.slice(0, CONCERNS_PER_TASK).map((concern) => `concern  ${oneLine(concern, 600)}`),
    unsaid > 0 && `         and ${unsaid} more`,
  ];
  const name = oneLine(title === id ? id : `${id}: ${title}`, 120);
  return [
    `${name} — ${statusText(task)}${commit ? `, ${shortHash(commit)}` : ""}`,
    ...details.flatMap((line) => (line ? `  ${line}` : [])),
  ];
}

function gapLines({ about, status, why, next }: Gap): string[] {
  const steps = stepsText(next).split("\n").slice(1);
  return [`${oneLine(about, 200)} — ${status}`, ...why.map((line) => `  ${oneLine(line, 600)}`), ...steps];
}

/** Joins reasons on one line. Some are sentences, and some are only phrases. */
function runOn(reasons: readonly string[]): string {
  return reasons.reduce((line, reason) => `${line}${/^$|[.:!?]$/.test(line) ? "" : ";"} ${reason}`, "").trim();
}

function section(heading: string, lines: readonly string[], none = "None."): string {
  return [heading, ...(lines.length > 0 ? lines : [none]).map((line) => `  ${line}`)].join("\n");
}

export function reportText(facts: ReportFacts): string {
  const tasks = listedTasks(facts);
  const proofs = firstOf(
    facts.validation.proofs.toSorted((a, b) => Number(a.passed) - Number(b.passed)),
    "command",
  );
  const assumptions = firstOf(facts.assumptions, "assumption");
  const gaps = firstOf(facts.gaps, "gap");
  const causes = facts.gaps
    .slice(0, 3)
    .map(({ about, status, why }) => `  ${oneLine(`${about}, ${status}: ${runOn(why.slice(0, 2))}`, 240)}`);
  const where = `${oneLine(facts.name, 100)}, on ${facts.branch} at ${shortHash(facts.head)}; ${effortText(facts)}`;
  return [
    [headline(facts), ...causes, where].join("\n"),
    section("Result", [...tasks.shown.flatMap(taskLines), ...tasks.rest]),
    section("Validation", [...proofs.shown.map(proofText), ...proofs.rest], noValidation(facts)),
    section("Assumptions", [...assumptions.shown.map((one) => oneLine(one, 600)), ...assumptions.rest]),
    section("Gaps", [...gaps.shown.flatMap(gapLines), ...gaps.rest]),
    stepsText(facts.next),
  ].join("\n\n");
}
