// Finds the parts of one file in a tree of plans, and reports the parts that have no effect.
import { findNearest } from "../../base/text/suggest.js";
import { readItemState } from "../import/files-and-status.js";
import { readChecksInField } from "../import/gates.js";
import type { Notes } from "../import/item.js";
import { readFrontMatter } from "../markdown/front-matter.js";
import { isNothing, toSectionName } from "../markdown/inline.js";
import { type Line, type Markdown, sliceSection, sliceSource } from "../markdown/lines.js";
import { ordersStop } from "../markdown/stops.js";

const PARTS = {
  steps: /^task breakdown|^任务(?:分解|拆解|拆分)/,
  criteria: /^(?:done|acceptance|completion) criteri|^definition of done|^done when$|^完成(?:判据|标准|准则)/,
  files: /^files$/,
};

/** A line that is all bold, or only a label, stands for a heading. */
function isCaption({ kind, text, indent }: Line): boolean {
  return (
    kind === "text" &&
    indent === 0 &&
    /^(?:[^\p{L}\d*-]{0,4}\*\*[^*]{1,60}\*\*:?|\p{L}[\p{L} -]{0,30}[:：])$/u.test(text)
  );
}

/** The lines under the heading of a part, or else under its caption. */
export function findPart(body: readonly Line[], part: keyof typeof PARTS): Line[] {
  const names = (line: Line, pattern = PARTS[part]): boolean => pattern.test(toSectionName(line.text));
  const startsPart = (line: Line): boolean => Object.values(PARTS).some((pattern) => names(line, pattern));
  const title = body.find(({ kind }) => kind === "heading");
  const headings = body.filter(
    (line) => line.kind === "heading" && (line !== title || line.level !== 1) && names(line),
  );
  if (headings.length > 0) return [...new Set(headings.flatMap((line) => sliceSection(body, body.indexOf(line))))];
  const at = body.findIndex((line) => isCaption(line) && names(line));
  const rest = at < 0 ? [] : body.slice(at + 1);
  // Steps often have captions of their own.
  const ends = (line: Line, index: number): boolean =>
    line.kind === "heading" || (isCaption(line) && (startsPart(line) || (part !== "steps" && index > 0)));
  const end = rest.findIndex(ends);
  return end < 0 ? rest : rest.slice(0, end);
}

export function findStop(lines: readonly Line[]): Line | undefined {
  return lines.find(({ kind, text }) => (kind === "text" || kind === "heading") && ordersStop(text));
}

/** Only leaves run, so a parent's checks and stops would be lost. */
export function reportParent(markdown: Markdown, notes: Notes): void {
  const { file, lines } = markdown;
  const [criteria, stop] = [findPart(lines, "criteria"), findStop(lines)];
  if (readChecksInField(sliceSource(markdown, criteria)).length > 0)
    notes.warn(
      { file, line: criteria[0]?.number },
      "only leaves run, so this parent's commands do not. Move them to the leaf that finishes its work.",
    );
  if (stop)
    notes.warn(
      { file, line: stop.number },
      "only leaves run, so this line of a parent stops nothing. Move it to the leaf that must wait for a person.",
    );
}

/** Returns the known key that an unknown key in the front matter seems to mean. */
function guessKey(key: string, value: string): string | undefined {
  if (/^(?:blocked_?by|depends|dependencies|deps|needs|requires|after)$/.test(key)) return "depends_on";
  if (/^(?:status|state)$/.test(key)) return (readItemState(value) ?? "open") === "open" ? undefined : "exec_status";
  return findNearest(key, ["children", "depends_on", "dropped", "exec_status"]);
}

/** `front` holds the keys that were read. */
export function reportUnreadKeys(markdown: Markdown, front: object, notes: Notes): void {
  const { lines } = readFrontMatter(markdown);
  for (const [at, line] of lines.entries()) {
    const [, written = "", value = ""] = (line.indent === 0 && /^([\w-]+) ?:(.*)/.exec(line.text)) || [];
    const key = written.toLowerCase().replaceAll("-", "_");
    const empty = isNothing(value) && !lines[at + 1]?.text.startsWith("- ");
    const meant = empty || key in front ? undefined : guessKey(key, value.trim());
    if (meant !== undefined && !(meant === "exec_status" && meant in front))
      notes.warn({ file: markdown.file, line: line.number }, `"${written}" is not read. Did you mean "${meant}"?`);
  }
}
