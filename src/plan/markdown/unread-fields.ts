// Reports what looks like a field or a check of a plain Markdown plan, and was not read as one.
import { oneLine } from "../../base/text/escape.js";
import { nearest } from "../../base/text/suggest.js";
import { stateOf } from "../import/files-and-status.js";
import { checksInField } from "../import/gates.js";
import type { Notes } from "../import/item.js";
import { scopeOf } from "../import/paths.js";
import type { Labelled } from "./fields.js";
import { sectionName } from "./inline.js";
import { ESSENTIAL_FIELDS, FIELD_LABELS, type Label, fieldNamed, labelledLines } from "./labels.js";
import { type Line, type Markdown, sectionAt, sourceOf } from "./lines.js";

const CHECKS = /\b(?:validat|verif|gate\b|tests?\b|testing)/;

/** Returns the known label that an unknown one seems to mean. `value` includes the line below. */
function meantBy(name: string, value: string): string | undefined {
  if (CHECKS.test(name) && checksInField(value).length > 0) return "validation";
  if (/\b(?:files|paths|scope)\b/.test(name) && !/read|refer|context|out of/.test(name))
    return scopeOf([value]).files.length > 0 ? "files" : undefined;
  if (/^(?:blocked|blockers?|depend\w*|prerequisites?|requires|after)\b/.test(name) && /\d/.test(value))
    return "blocked by";
  return name.length > 5 ? nearest(name, FIELD_LABELS) : undefined;
}

function matters({ name, value }: Label): boolean {
  const field = fieldNamed(name);
  return ESSENTIAL_FIELDS.has(field) || (field === "status" && (stateOf(value) ?? "open") !== "open");
}

export function reportUnreadFields(
  file: string,
  body: readonly Line[],
  fields: ReadonlyMap<string, Labelled>,
  notes: Notes,
): void {
  const all = labelledLines(body);
  const checks = new Set(fields.get("validation")?.lines.map(({ number }) => number));
  const missed = (label: Label): boolean => matters(label) && !fields.has(fieldNamed(label.name));
  for (const [at, { line, labels, columns = [] }] of all.entries()) {
    const warn = (message: string): void => notes.warn({ file, line: line.number }, message);
    const column = columns.find((label) => ESSENTIAL_FIELDS.has(fieldNamed(label.name)) && missed(label));
    if (column)
      warn(`the column "${column.name}" is only text for the agent. To set the field, write "${column.name}: …".`);
    for (const label of checks.has(line.number) ? [] : labels) {
      const { name, value } = label;
      if (missed(label))
        warn(
          `"${name}" is read as part of the text above it. If it is the task's field, put it right under the heading.`,
        );
      const meant = fieldNamed(name) ? undefined : meantBy(name, value || (all[at + 1]?.line.text ?? ""));
      if (/^(?:final|global|overall) /.test(name) && meant === "validation")
        warn(`"${name}" is only text for this task's agent. To run it last, put it under a heading "Validation".`);
      else if (meant && !fields.has(fieldNamed(meant)))
        warn(`"${name}" is no field, so it is only text for the agent. Did you mean "${meant}"?`);
    }
  }
}

/** `outside` are the lines that belong to no task and to none of the plan's sections. */
export function reportUnreadChecks(markdown: Markdown, outside: readonly Line[], notes: Notes): void {
  for (const [at, line] of outside.entries()) {
    if ((line.level ?? 1) === 1 || !CHECKS.test(sectionName(line.text))) continue;
    const section = sectionAt(outside, at, () => true);
    if (checksInField(sourceOf(markdown, section)).length === 0) continue;
    notes.warn(
      { file: markdown.file, line: line.number },
      `the commands under "${oneLine(line.text, 60)}" are not run. To run them last, call the section "Validation".`,
    );
  }
}
