// The final report as the description of a pull request.
import { shortHash } from "../../base/text/clip.js";
import { markdownText, oneLine } from "../../base/text/escape.js";
import { withoutLocalPaths } from "../../base/text/local-paths.js";
import type { Gap, Proof, ReportFacts, TaskResult } from "./facts.js";
import { doerText, effortText, firstOf, headline, listedTasks, noValidation, statusText } from "./wording.js";

/** GitHub refuses a longer description than 65,536 characters. */
const SECTION_CHARS = 10_000;
const RESULT_CHARS = 20_000;
const WORD_JOINER = "&#8288;";

/** Escapes prose for a code host, which would otherwise notify an @name, close a #12 and link an address. */
function prose(text: string, limit = 300): string {
  return markdownText(text, limit)
    .replace(/[@#](?=\w)|\bGH-(?=\d)|\bwww(?=\.)|:(?=\/\/)/gi, `$&${WORD_JOINER}`)
    .replace(/^(\d*)([-+#.)=])/, "$1\\$2");
}

function code(text: string, limit = 120): string {
  const line = oneLine(text, limit);
  const fence = "`".repeat(1 + Math.max(0, ...(line.match(/`+/g) ?? []).map(({ length }) => length)));
  return fence.length > 1 ? `${fence} ${line} ${fence}` : `\`${line}\``;
}

/** A finding's `quoted commands` stay code. */
function sentence(text: string, limit = 300): string {
  const parts = oneLine(text, limit).split(/ `([^`]*[^`\s])` /);
  return parts.map((part, index) => (index % 2 === 1 ? code : prose)(part, limit)).join(" ");
}

function proofText({ command, passed, line }: Proof): string {
  return `${code(command)} ${passed ? "passed" : "**failed**"}${line && `: ${code(line)}`}`;
}

function taskRow(task: TaskResult): string {
  const { id, title, commit, proof, attempts } = task;
  const cells = [
    `**${prose(id, 60)}**${title === id ? "" : ` ${prose(title, 120)}`}`,
    statusText(task),
    attempts > 0 ? prose(doerText(task)) : "",
    // In a table, a bar ends the cell even inside code.
    proof ? proofText(proof).replace(/\\*\|/g, "\\|") : "",
    shortHash(commit ?? ""),
    task.ms > 0 ? effortText(task) : "",
  ];
  return `| ${cells.join(" | ")} |`;
}

function gapText({ about, status, why, next }: Gap): string {
  // Other commands may hold a path of this machine, or a ref that is never pushed.
  const step = next.find(({ command }) => /^countersign (show|resume|ui) /.test(command));
  const lines = [...why.map((line) => sentence(line)), ...(step ? [`Next: ${code(step.command, 300)}`] : [])];
  return [`**${prose(about, 200)}**, ${status}`, ...lines].join("\n  - ");
}

function within(limit: number, lines: readonly string[]): { text: string; cut: string[] } {
  let room = limit;
  const kept = lines.filter(({ length }) => (room -= length + 1) >= 0);
  return {
    text: kept.join("\n"),
    cut: kept.length < lines.length ? [`${lines.length - kept.length} more did not fit.`] : [],
  };
}

function list<T>(items: readonly T[], noun: string, show: (item: T) => string, none = "None."): string {
  const { shown, rest } = firstOf(items, noun);
  const { text, cut } = within(
    SECTION_CHARS,
    shown.map((item) => `- ${show(item)}`),
  );
  return [text || none, ...cut, ...rest].join("\n\n");
}

/** `home` is the user's home folder, which a public page should not name. */
export function pullRequestText(local: ReportFacts, home: string): string {
  const facts = JSON.parse(JSON.stringify(local), (_, value: unknown) =>
    typeof value === "string" ? withoutLocalPaths(value, home) : value,
  ) as ReportFacts;
  const { result, validation, assumptions, gaps, run, head, hash } = facts;
  const { shown, rest } = listedTasks(facts);
  const heads = ["| Task | Status | By | Gate | Commit | Took |", "| --- | --- | --- | --- | --- | --- |"];
  const table = within(RESULT_CHARS, [...heads, ...shown.map(taskRow)]);
  const concerns = result.flatMap(({ id, concerns }) =>
    concerns.map((concern) => `**${prose(id, 60)}**: ${sentence(concern, 600)}`),
  );
  const failedFirst = validation.proofs.toSorted((a, b) => Number(a.passed) - Number(b.passed));
  return [
    `**${headline(facts)}** The plan is ${prose(facts.name, 100)}; it took ${effortText(facts)}.`,
    "## Result",
    table.text,
    ...table.cut,
    ...rest,
    ...(concerns.length > 0 ? ["### Concerns", list(concerns, "concern", (line) => line)] : []),
    "## Validation",
    list(failedFirst, "command", proofText, noValidation(facts)),
    "## Assumptions",
    list(assumptions, "assumption", (one) => prose(one, 600)),
    "## Gaps",
    list(gaps, "gap", gapText),
    "---",
    `Run ${code(run)} of countersign, at ${shortHash(head)}. Its log ends in ${code(hash)}.`,
  ].join("\n\n");
}
