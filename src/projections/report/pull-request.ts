// The final report as the description of a pull request.
import { shortenHash } from "../../base/text/clip.js";
import { escapeMarkdown, toOneLine } from "../../base/text/escape.js";
import { withoutLocalPaths } from "../../base/text/local-paths.js";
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

/** GitHub refuses a longer description than 65,536 characters. */
const SECTION_CHARS = 10_000;
const RESULT_CHARS = 20_000;
const WORD_JOINER = "&#8288;";

/** Escapes prose for a code host, which would otherwise notify an @name, close a #12 and link an address. */
function escapeProse(text: string, limit = 300): string {
  return escapeMarkdown(text, limit)
    .replace(/[@#](?=\w)|\bGH-(?=\d)|\bwww(?=\.)|:(?=\/\/)/gi, `$&${WORD_JOINER}`)
    .replace(/^(\d*)([-+#.)=])/, "$1\\$2");
}

function formatCode(text: string, limit = 120): string {
  const line = toOneLine(text, limit);
  const fence = "`".repeat(1 + Math.max(0, ...(line.match(/`+/g) ?? []).map(({ length }) => length)));
  return fence.length > 1 ? `${fence} ${line} ${fence}` : `\`${line}\``;
}

/** A finding's `quoted commands` stay code. */
function formatSentence(text: string, limit = 300): string {
  const parts = toOneLine(text, limit).split(/ `([^`]*[^`\s])` /);
  return parts.map((part, index) => (index % 2 === 1 ? formatCode : escapeProse)(part, limit)).join(" ");
}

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

function fitWithin(limit: number, lines: readonly string[]): { text: string; cut: string[] } {
  let room = limit;
  const kept = lines.filter(({ length }) => (room -= length + 1) >= 0);
  return {
    text: kept.join("\n"),
    cut: kept.length < lines.length ? [`${lines.length - kept.length} more did not fit.`] : [],
  };
}

function list<T>(items: readonly T[], noun: string, show: (item: T) => string, none = "None."): string {
  const { shown, rest } = takeFirst(items, noun);
  const { text, cut } = fitWithin(
    SECTION_CHARS,
    shown.map((item) => `- ${show(item)}`),
  );
  return [text || none, ...cut, ...rest].join("\n\n");
}

/** `home` is the user's home folder, which a public page should not name. */
export function formatPullRequest(local: ReportFacts, home: string): string {
  const facts = JSON.parse(JSON.stringify(local), (_, value: unknown) =>
    typeof value === "string" ? withoutLocalPaths(value, home) : value,
  ) as ReportFacts;
  const { result, validation, assumptions, gaps, run, head, hash } = facts;
  const { shown, rest } = selectListedTasks(facts);
  const heads = ["| Task | Status | By | Gate | Commit | Took |", "| --- | --- | --- | --- | --- | --- |"];
  const table = fitWithin(RESULT_CHARS, [...heads, ...shown.map(formatTaskRow)]);
  const concerns = result.flatMap(({ id, concerns }) =>
    concerns.map((concern) => `**${escapeProse(id, 60)}**: ${formatSentence(concern, 600)}`),
  );
  const notes = result.flatMap(({ id, notes = [] }) =>
    notes.map((note) => `**${escapeProse(id, 60)}**: ${formatSentence(note, 600)}`),
  );
  const failedFirst = validation.proofs.toSorted((a, b) => Number(a.passed) - Number(b.passed));
  return [
    `**${formatHeadline(facts)}** The plan is ${escapeProse(facts.name, 100)}; it took ${formatEffort(facts)}.`,
    "## Result",
    table.text,
    ...table.cut,
    ...rest,
    ...(concerns.length > 0 ? ["### Concerns", list(concerns, "concern", (line) => line)] : []),
    ...(notes.length > 0 ? ["### Notes", list(notes, "note", (line) => line)] : []),
    "## Validation",
    list(failedFirst, "command", formatProof, explainNoValidation(facts)),
    "## Assumptions",
    list(assumptions, "assumption", (one) => escapeProse(one, 600)),
    "## Gaps",
    list(gaps, "gap", formatGap),
    "---",
    `Run ${formatCode(run)} of countersign, at ${shortenHash(head)}. Its log ends in ${formatCode(hash)}.`,
  ].join("\n\n");
}
