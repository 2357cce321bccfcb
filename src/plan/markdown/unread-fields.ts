// Reports what looks like a field or a check of a plain Markdown plan, and was not read as one.
import { toOneLine } from "../../base/text/escape.js";
import { findNearest } from "../../base/text/suggest.js";
import { readItemState } from "../import/files-and-status.js";
import { readChecksInField } from "../import/gates.js";
import type { Notes } from "../import/item.js";
import { readScope } from "../import/paths.js";
import type { Labelled } from "./fields.js";
import { toSectionName } from "./inline.js";
import { ESSENTIAL_FIELDS, FIELD_LABELS, type Label, findField, readLabelledLines } from "./labels.js";
import { type Line, type Markdown, sliceSection, sliceSource } from "./lines.js";

const CHECKS = /\b(?:validat|verif|gate\b|tests?\b|testing)/;

/** Returns the known label that an unknown one seems to mean. `value` includes the line below. */
function guessLabel(name: string, value: string): string | undefined {
  if (CHECKS.test(name) && readChecksInField(value).length > 0) return "validation";
  if (/\b(?:files|paths|scope)\b/.test(name) && !/read|refer|context|out of/.test(name))
    return readScope([value]).files.length > 0 ? "files" : undefined;
  if (/^(?:blocked|blockers?|depend\w*|prerequisites?|requires|after)\b/.test(name) && /\d/.test(value))
    return "blocked by";
  return name.length > 5 ? findNearest(name, FIELD_LABELS) : undefined;
}

function isImportant({ name, value }: Label): boolean {
  const field = findField(name);
  return ESSENTIAL_FIELDS.has(field) || (field === "status" && (readItemState(value) ?? "open") !== "open");
}

export function reportUnreadFields(
  file: string,
  body: readonly Line[],
  fields: ReadonlyMap<string, Labelled>,
  notes: Notes,
): void {
  const all = readLabelledLines(body);
  const checks = new Set(fields.get("validation")?.lines.map(({ number }) => number));
  const missed = (label: Label): boolean => isImportant(label) && !fields.has(findField(label.name));
  for (const [at, { line, labels, columns = [] }] of all.entries()) {
    const warn = (message: string): void => notes.warn({ file, line: line.number }, message);
    const column = columns.find((label) => ESSENTIAL_FIELDS.has(findField(label.name)) && missed(label));
    if (column)
      warn(`the column "${column.name}" is only text for the agent. To set the field, write "${column.name}: …".`);
    for (const label of checks.has(line.number) ? [] : labels) {
      const { name, value } = label;
      if (missed(label))
        warn(
          `"${name}" is read as part of the text above it. If it is the task's field, put it right under the heading.`,
        );
      const meant = findField(name) ? undefined : guessLabel(name, value || (all[at + 1]?.line.text ?? ""));
      if (/^(?:final|global|overall) /.test(name) && meant === "validation")
        warn(`"${name}" is only text for this task's agent. To run it last, put it under a heading "Validation".`);
      else if (meant && !fields.has(findField(meant)))
        warn(`"${name}" is no field, so it is only text for the agent. Did you mean "${meant}"?`);
    }
  }
}

/** `outside` are the lines that belong to no task and to none of the plan's sections. */
export function reportUnreadChecks(markdown: Markdown, outside: readonly Line[], notes: Notes): void {
  for (const [at, line] of outside.entries()) {
    if ((line.level ?? 1) === 1 || !CHECKS.test(toSectionName(line.text))) continue;
    const section = sliceSection(outside, at, () => true);
    if (readChecksInField(sliceSource(markdown, section)).length === 0) continue;
    notes.warn(
      { file: markdown.file, line: line.number },
      `the commands under "${toOneLine(line.text, 60)}" are not run. To run them last, call the section "Validation".`,
    );
  }
}
