// What `sync` writes into Markdown, and how it is read back.
import { shortHash } from "../../base/text/clip.js";
import { markdownText } from "../../base/text/escape.js";
import { type TextEdit, insertion } from "../../documents/edits.js";
import type { Item, ItemProgress, Notes, ParsedPlan } from "../import/item.js";
import { checkboxOf, labelOf, sectionName } from "./inline.js";
import { type Line, type Markdown, sectionAt } from "./lines.js";

/** Ticks a line's checkbox, if it has one that is open. */
export function tick({ text }: Markdown, line: Line, mark = "x"): TextEdit[] {
  const box = checkboxOf(line);
  if (!box || box.mark === "x") return [];
  const offset = text.indexOf(line.text, line.start);
  return [{ start: offset + box.from, end: offset + box.to, text: box.tick === "x" ? mark : box.tick }];
}

/** The done mark of the formats that have none of their own. */
export function countersigned({ date, run, commit }: ItemProgress): string {
  return `**Countersigned:** ${date}, run ${run}${commit ? `, commit ${shortHash(commit)}` : ""}`;
}

export function amendmentLines({ date, amended }: ItemProgress): string[] {
  return Object.entries(amended).map(([field, value]) => `**Amended:** ${date}, ${field} = ${JSON.stringify(value)}`);
}

/** Adds lines below `line`, each starting with `lead`. */
export function below(line: Line, added: readonly string[], lead = "\n\n"): TextEdit[] {
  return added.map((text) => insertion(line.end, lead + text));
}

export interface Marks extends Pick<Item, "amended"> {
  countersigned: boolean;
  /** The lines that are not marks. */
  body: Line[];
  /** New marks go below this one, so that a later amendment is read later. */
  last?: Line;
}

/** Takes the lines that `sync` wrote out of an item's text. */
export function takeMarks({ file }: Markdown, lines: readonly Line[], notes: Notes): Marks {
  const marks: Marks = { countersigned: false, body: [] };
  for (const line of lines) {
    const label = line.kind === "text" ? labelOf(line.text) : undefined;
    const [, field, value] = (label?.name === "amended" && /^[\d-]{10}, (\w+) = (.+)$/s.exec(label.value)) || [];
    if (label?.name === "countersigned") marks.countersigned = true;
    else if (field === undefined || value === undefined) marks.body.push(line);
    else {
      marks.last = line;
      try {
        (marks.amended ??= {})[field] = JSON.parse(value);
      } catch {
        notes.refuse({ file, line: line.number }, `the amended ${field} is not valid JSON. Mend or remove the line.`);
      }
    }
  }
  return marks;
}

const REVISIONS = /^(?:revisions?|revision (?:history|log)|change ?log|修订(?:历史|记录))$/;

export function isRevisionHeading({ kind, text }: Line): boolean {
  return kind === "heading" && REVISIONS.test(sectionName(text));
}

/** Adds a dated entry at the end of the revision history. A missing history is started only with `create`. */
export function revisionEntry({ text, lines }: Markdown, create = false): NonNullable<ParsedPlan["finish"]> {
  return (_done, changes, { date, run }) => {
    const entry = `- ${date}, countersign run ${run}: ${markdownText(changes.join("; "), 2000)}.`;
    const index = lines.findLastIndex((line) => isRevisionHeading(line) && (line.level ?? 0) <= 2);
    if (changes.length === 0 || (index < 0 && !create)) return [];
    if (index < 0)
      return [insertion(text.length, `${text.endsWith("\n") ? "" : "\n"}\n## Revision History\n\n${entry}\n`)];
    const last = sectionAt(lines, index).findLast(({ kind }) => kind !== "rule") ?? lines[index];
    return last ? below(last, [entry], last.text.startsWith("- ") ? "\n" : "\n\n") : [];
  };
}
