// What `sync` writes into Markdown, and how it is read back.
import { shortenHash } from "../../base/text/clip.js";
import { escapeMarkdown } from "../../base/text/escape.js";
import { type TextEdit, insertAt } from "../../documents/edits.js";
import type { Item, ItemProgress, Notes, ParsedPlan } from "../import/item.js";
import { readCheckbox, readLabel, toSectionName } from "./inline.js";
import { type Line, type Markdown, sliceSection } from "./lines.js";

/** Ticks a line's checkbox, if it has one that is open. */
export function tick({ text }: Markdown, line: Line, mark = "x"): TextEdit[] {
  const box = readCheckbox(line);
  if (!box || box.mark === "x") return [];
  const offset = text.indexOf(line.text, line.start);
  return [{ start: offset + box.from, end: offset + box.to, text: box.tick === "x" ? mark : box.tick }];
}

/** The done mark of the formats that have none of their own. */
export function formatDoneMark({ date, run, commit }: ItemProgress): string {
  return `**Countersigned:** ${date}, run ${run}${commit ? `, commit ${shortenHash(commit)}` : ""}`;
}

export function formatAmendment({ date, amended }: ItemProgress): string[] {
  return Object.entries(amended).map(([field, value]) => `**Amended:** ${date}, ${field} = ${JSON.stringify(value)}`);
}

/** Adds lines below `line`, each starting with `lead`. */
export function insertBelow(line: Line, added: readonly string[], lead = "\n\n"): TextEdit[] {
  return added.map((text) => insertAt(line.end, lead + text));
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
    const label = line.kind === "text" ? readLabel(line.text) : undefined;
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
  return kind === "heading" && REVISIONS.test(toSectionName(text));
}

/** Adds a dated entry at the end of the revision history. A missing history is started only with `create`. */
export function addRevisionEntry({ text, lines }: Markdown, create = false): NonNullable<ParsedPlan["finish"]> {
  return (_done, changes, { date, run }) => {
    const entry = `- ${date}, countersign run ${run}: ${escapeMarkdown(changes.join("; "), 2000)}.`;
    const index = lines.findLastIndex((line) => isRevisionHeading(line) && (line.level ?? 0) <= 2);
    if (changes.length === 0 || (index < 0 && !create)) return [];
    if (index < 0)
      return [insertAt(text.length, `${text.endsWith("\n") ? "" : "\n"}\n## Revision History\n\n${entry}\n`)];
    const last = sliceSection(lines, index).findLast(({ kind }) => kind !== "rule") ?? lines[index];
    return last ? insertBelow(last, [entry], last.text.startsWith("- ") ? "\n" : "\n\n") : [];
  };
}
