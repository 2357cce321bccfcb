// The block with which a `text` agent ends its output.
import { stripVTControlCharacters } from "node:util";
import { type Report, meansNone } from "../model/agent-output.js";

// Models often add Markdown to a label, as in `**RESULT:** DONE` or `## STATUS: PASS`.
const LABEL =
  /^[\s#>*_`-]{0,12}(RESULT|STATUS|FILES|GATE|REASON|SUMMARY|VALIDATION|CONCERNS|SHORTCUTS)[*_`]{0,3}:(?:[*_`]{1,3}(?=\s|$))?(.*)$/;
const STATUSES = new Map<string, Report["status"]>([
  ["RESULT DONE", "PASS"],
  ["RESULT BLOCKED", "BLOCKED"],
  ["STATUS PASS", "PASS"],
  ["STATUS ISSUES", "ISSUES"],
  ["STATUS BLOCKED", "BLOCKED"],
]);

function splitLabel(line: string): { label?: string; rest: string } {
  const [, label, rest = line] = LABEL.exec(line) ?? [];
  return { label, rest };
}

function readStatus(line: string): Report["status"] | undefined {
  const { label, rest } = splitLabel(line);
  return label === undefined ? undefined : STATUSES.get(`${label} ${rest.replace(/[\s*_`.]/g, "").toUpperCase()}`);
}

const isNone = (text: string): boolean => /^(none|n\/a|-|)\.?$/i.test(text.trim());

/** What a program prints after its block, such as a farewell or its token count, is no shortcut. */
function readFirstParagraph(text: string): string {
  const [first = ""] = text.split("\n", 1);
  return meansNone(first) ? "" : (text.split(/\n\s*\n/, 1)[0] ?? "");
}

/** Reads the last block. A label in the middle of a line does not start one. */
export function readClosingBlock(output: string, gate: string): Report | undefined {
  const lines = stripVTControlCharacters(output).split(/\r?\n/);
  const start = lines.findLastIndex((line) => readStatus(line) !== undefined);
  const status = readStatus(lines[start] ?? "");
  if (status === undefined) return undefined;

  const fields = new Map<string, string[]>();
  let current: string[] = [];
  for (const line of lines.slice(start + 1).filter((text) => !/^\s*```\w*\s*$/.test(text))) {
    const { label, rest } = splitLabel(line);
    if (label !== undefined && !fields.has(label)) fields.set(label, (current = [rest]));
    else current.push(line);
  }
  const field = (...labels: string[]): string =>
    labels
      .flatMap((label) => fields.get(label) ?? [])
      .join("\n")
      .trim();
  const items = (text: string, separator: RegExp): string[] =>
    text
      .split(separator)
      .map((item) => item.replace(/^\s*[-*] /, "").trim())
      .filter((item) => !isNone(item));
  return {
    status,
    summary: field("SUMMARY", "REASON"),
    files_modified: items(field("FILES").replaceAll("`", ""), /[,\n]/),
    files_created: [],
    validation: { command: gate, output: field("GATE", "VALIDATION") },
    concerns: items(field("CONCERNS"), /\n/),
    ...(fields.has("SHORTCUTS") && { shortcuts: items(readFirstParagraph(field("SHORTCUTS")), /\n/) }),
  };
}
