// The final report as the description of a pull request.
import { listSome, shortenHash } from "../../base/text/clip.js";
import { disarmTitle } from "../../base/text/code-host.js";
import { toOneLine } from "../../base/text/escape.js";
import { withoutLocalPaths } from "../../base/text/local-paths.js";
import { ISSUE_URL } from "../../model/issue.js";
import type { TestEdit } from "../../model/test-edits.js";
import type { Gap, Proof, ReportFacts, TaskResult } from "./facts.js";
import { escapeProse, formatCode, formatSentence } from "./markdown-text.js";
import {
  explainNoValidation,
  formatAssignee,
  formatEffort,
  formatHeadline,
  formatResultStatus,
  selectListedTasks,
  takeFirst,
} from "./wording.js";

/** GitHub refuses a description of more than 65,536 characters, and Linux an argument of more than 128 KiB. */
const MOST_BYTES = 60_000;
/** The first of these sizes of a section with which the whole fits is used. */
const SECTION_BYTES = [20_000, 10_000, 6000];
const MOST_PATHS = 12;

function formatProof({ command, passed, line }: Proof): string {
  return `${formatCode(command)} ${passed ? "passed" : "**failed**"}${line && `: ${formatCode(line)}`}`;
}

function formatTaskRow(task: TaskResult): string {
  const { id, title, commit, proof, attempts } = task;
  const cells = [
    `**${escapeProse(id, 60)}**${title === id ? "" : ` ${escapeProse(title, 120)}`}`,
    formatResultStatus(task),
    attempts > 0 ? escapeProse(formatAssignee(task)) : "",
    // In a table, a bar ends the cell even inside code.
    proof ? formatProof(proof).replace(/\\*\|/g, "\\|") : "",
    shortenHash(commit ?? ""),
    task.ms > 0 ? formatEffort(task) : "",
  ];
  return `| ${cells.join(" | ")} |`;
}

function formatGap({ about, status, why, next }: Gap): string {
  // Other commands may hold a path of this machine, or a ref that is never pushed.
  const step = next.find(({ command }) => /^countersign (show|resume|ui) /.test(command));
  const lines = [
    ...why.map((line) => formatSentence(line)),
    ...(step ? [`Next: ${formatCode(step.command, 300)}`] : []),
  ];
  return [`**${escapeProse(about, 200)}**, ${status}`, ...lines].join("\n  - ");
}

function formatPaths(paths: readonly string[]): string {
  const shown = paths.map((path) => formatCode(path));
  return listSome(shown, MOST_PATHS);
}

function formatTestEdits(edits: readonly TestEdit[]): string[] {
  const formatEdit = ({ name, was, now }: TestEdit): string =>
    `${formatCode(name)}${was === undefined ? "" : ` (was ${formatCode(was)}, now ${formatCode(now ?? "")})`}`;
  return (["added", "changed", "lost"] as const).flatMap((kind) => {
    const named = edits.filter((edit) => edit.kind === kind).map(formatEdit);
    return named.length > 0 ? `Tests ${kind}: ${listSome(named, MOST_PATHS)}` : [];
  });
}

function formatChange({ title, objective = "", summary, paths, tests, test_edits = [], commit }: TaskResult): string {
  const others = paths.filter((path) => !tests.includes(path));
  // The objective of a goal begins with its title.
  const why = objective.startsWith(`${title}\n`) || objective === title ? objective.slice(title.length) : objective;
  const lines = [
    `**${escapeProse(title, 120)}**${commit === null ? "" : ` (${shortenHash(commit)})`}`,
    why.trim() && `Asked for: ${formatSentence(why, 600)}`,
    summary.trim() !== title && summary.trim() && `Its author says: ${formatSentence(summary, 1200)}`,
    others.length > 0 && `Files: ${formatPaths(others)}`,
    `Tests: ${tests.length > 0 ? formatPaths(tests) : "no test file was added or changed."}`,
    ...formatTestEdits(test_edits),
  ];
  return lines.filter(Boolean).join("\n  - ");
}

function fitWithin(limit: number, lines: readonly string[]): { text: string; cut: string[] } {
  let room = limit;
  const kept = lines.filter((line) => (room -= Buffer.byteLength(line) + 1) >= 0);
  return {
    text: kept.join("\n"),
    cut: kept.length < lines.length ? [`${lines.length - kept.length} more did not fit.`] : [],
  };
}

function formatSections(facts: ReportFacts, room: number): string {
  function list(lines: readonly string[], noun: string, none = "None."): string {
    const { shown, rest } = takeFirst(lines, noun);
    const { text, cut } = fitWithin(
      room,
      shown.map((line) => `- ${line}`),
    );
    return [lines.length > 0 ? text : none, ...cut, ...rest].filter(Boolean).join("\n\n");
  }
  const { result, validation, waivers, assumptions, gaps, issue, run, head, hash } = facts;
  const listOfTasks = (select: (task: TaskResult) => readonly string[] | undefined): string[] =>
    result.flatMap((task) =>
      (select(task) ?? []).map((text) => `**${escapeProse(task.id, 60)}**: ${formatSentence(text, 600)}`),
    );
  const listIfAny = (heading: string, lines: readonly string[], noun: string): string[] =>
    lines.length > 0 ? [heading, list(lines, noun)] : [];

  const { shown, rest } = selectListedTasks(facts);
  const heads = ["| Task | Status | By | Gate | Commit | Took |", "| --- | --- | --- | --- | --- | --- |"];
  const table = fitWithin(room, [...heads, ...shown.map(formatTaskRow)]);
  const failedFirst = validation.proofs.toSorted((a, b) => Number(a.passed) - Number(b.passed));
  return [
    `**${formatHeadline(facts)}** ${facts.revalidated ? "Validating it on its new base" : "It"} took ${formatEffort(facts)}. The plan is: ${escapeProse(facts.name, 100)}`,
    ...(issue && ISSUE_URL.test(issue.url) ? [`${issue.resolved ? "Closes" : "Part of"} ${issue.url}`] : []),
    "## What changed",
    list(
      result.filter(({ paths, commit }) => commit !== null || paths.length > 0).map(formatChange),
      "task",
      "Nothing has landed.",
    ),
    "## Result",
    table.text,
    ...table.cut,
    ...rest,
    ...listIfAny(
      "### Waived",
      waivers.map((one) => formatSentence(one, 600)),
      "waiver",
    ),
    ...listIfAny(
      "### Concerns",
      listOfTasks(({ concerns }) => concerns),
      "concern",
    ),
    ...listIfAny(
      "### Notes",
      listOfTasks(({ notes }) => notes),
      "note",
    ),
    "## Validation",
    list(failedFirst.map(formatProof), "command", explainNoValidation(facts)),
    "## Assumptions",
    list(
      assumptions.map((one) => formatSentence(one, 600)),
      "assumption",
    ),
    "## Gaps",
    list(gaps.map(formatGap), "gap"),
    "---",
    `Run ${formatCode(run)} of countersign, at ${shortenHash(head)}. Its log ends in ${formatCode(hash)}.`,
  ].join("\n\n");
}

/** `home` is the user's home folder, which a public page should not name. */
export function formatPullRequest(local: ReportFacts, home: string): string {
  const facts = JSON.parse(JSON.stringify(local), (key, value: unknown) =>
    typeof value === "string" && key !== "url" ? withoutLocalPaths(value, home) : value,
  ) as ReportFacts;
  let text = "";
  for (const room of SECTION_BYTES) {
    text = formatSections(facts, room);
    if (Buffer.byteLength(text) <= MOST_BYTES) break;
  }
  return text;
}

/** A run of one task is named after that task, and any other after its plan. */
export function formatPullRequestTitle({ name, result }: ReportFacts): string {
  const [first, ...others] = result.filter(({ omitted, authors }) => !omitted && !authors);
  return disarmTitle(toOneLine(first && others.length === 0 && first.title !== first.id ? first.title : name, 200));
}

const [START, END] = ["<!-- countersign -->", "<!-- /countersign -->"];

/** Puts the report into a description. It replaces an earlier report, and keeps what people wrote around that. */
export function placeReport(report: string, description = ""): string {
  const [start, end] = [description.indexOf(START), description.lastIndexOf(END)];
  const block = `${START}\n\n${report}\n\n${END}`;
  if (start < 0 || end < start) return [description.trim(), block].filter(Boolean).join("\n\n");
  return description.slice(0, start) + block + description.slice(end + END.length);
}
