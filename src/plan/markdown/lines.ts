// Markdown as a list of lines, in one pass. Plans are written loosely, so this is more forgiving than CommonMark.
import { formatCount } from "../../base/text/clip.js";
import { refuse } from "../../documents/problems.js";
import { type TextRange, normaliseSyntaxSpaces } from "../../documents/spaces.js";

/** A line that is not blank. */
export interface Line {
  /** The line without the white space around it. */
  text: string;
  number: number;
  /** The offsets of the whole line, its newline aside. */
  start: number;
  end: number;
  indent: number;
  kind: "text" | "heading" | "rule" | "fence" | "code" | "comment" | "front";
  /** A heading's level; its `text` is the title alone. */
  level?: number;
  /** The language of a code block, on the line that opens it. */
  language?: string;
}

export interface Markdown {
  file: string;
  text: string;
  lines: Line[];
  /** A code block or a comment that is still open at the end. */
  unclosed?: Line;
}

const MOST_LINES = 2_000_000;
const FENCE = /^(?:(?:[-*+]|\d+[.)]) +)?(`{3,}(?!`)|~{3,}(?!~))([^`]*)$/;
/** A list's bullet or number, with the space after it. */
export const BULLET = /^(?:[-*+–—]\s+|[•◦▪‣·・●]\s*|\d{1,9}[.)]\s+|\d{1,9}、\s*)/;

/** Where a line of prose can hold a command: in a code span, or after a label or a tag such as `Gate:` or `<verify>`. */
const COMMAND_PLACES =
  /`[^`]*`|(?<=\b(?:gate|verify|verification|validation|automated|commands?|run)[*_ ]{0,4}[:：>][*_ ]{0,4})[^\s*_`][^`]*$/gi;

export function scanMarkdown(file: string, saved: string): Markdown {
  const text = normaliseSyntaxSpaces(saved, (plain) => findCommandPlaces(scanLeniently(file, plain)));
  return scanLeniently(file, text);
}

/** Scans a part of a file that was scanned before, such as a field's value. Its spaces stay as they are. */
export function scanFragment(text: string): Markdown {
  return scanLeniently("", text);
}

/** Front matter is included, because the YAML reader tells its syntax from its values. */
function* findCommandPlaces({ text, lines }: Markdown): Generator<TextRange> {
  for (const { kind, start, end } of lines) {
    const line = text.slice(start, end).trimEnd();
    if (kind === "code" || kind === "front") yield [start, start + line.length];
    else
      for (const { 0: found, index } of line.matchAll(COMMAND_PLACES))
        yield [start + index, start + index + found.length];
  }
}

function scanLeniently(file: string, text: string): Markdown {
  const nested = scan(file, text, true);
  if (!nested.unclosed) return nested;
  const strict = scan(file, text, false);
  return strict.unclosed ? nested : strict;
}

/** With `nesting`, a fence that names a language inside another opens a block of its own, as its author meant. */
function scan(file: string, text: string, nesting: boolean): Markdown {
  const lines: Line[] = [];
  const front = /^\s*---[ \t]*\n(?=\s*(?:#.*\n\s*)*[\w"'-]+ ?:)/.exec(text.slice(0, 2000));
  const frontEnd = front ? endOfFront(text, front[0].length) : 0;
  let open: { line: Line; mark: string; depth: number } | undefined;
  for (let start = 0, number = 1; start < text.length; number++) {
    const newline = text.indexOf("\n", start);
    const end = newline < 0 ? text.length : newline;
    const whole = text.slice(start, end);
    const line: Line = { text: whole.trim(), number, start, end, indent: 0, kind: "text" };
    start = end + 1;
    if (line.text === "") continue;
    if (lines.push(line) > MOST_LINES) refuse(file, `this has more than ${formatCount(MOST_LINES, "line")}. Split it.`);
    line.indent = whole.slice(0, whole.length - whole.trimStart().length).replaceAll("\t", "    ").length;

    const [, mark, info = ""] = FENCE.exec(line.text) ?? [];
    if (line.start < frontEnd) line.kind = "front";
    else if (open?.line.kind === "comment") {
      line.kind = "comment";
      if (line.text.includes("-->")) open = undefined;
    } else if (open) {
      const matches = mark?.startsWith(open.mark) && line.text.startsWith(mark) && line.indent < open.line.indent + 4;
      if (matches && info === "") open.depth--;
      else if (matches && nesting) open.depth++;
      line.kind = open.depth === 0 ? "fence" : "code";
      if (open.depth === 0) open = undefined;
    } else if (mark) {
      Object.assign(line, { kind: "fence", language: info.trim().split(/\s/)[0]?.toLowerCase() });
      open = { line, mark, depth: 1 };
    } else if (line.text.startsWith("<!--") && (!line.text.includes("-->") || line.text.endsWith("-->"))) {
      line.kind = "comment";
      if (!line.text.includes("-->")) open = { line, mark: "", depth: 1 };
    } else classify(line, lines);
  }
  return { file, text, lines, unclosed: open?.line };
}

function endOfFront(text: string, from: number): number {
  const closing = /^(?:---|\.\.\.)[ \t]*$/gm;
  closing.lastIndex = from;
  return closing.test(text) ? closing.lastIndex : 0;
}

function classify(line: Line, lines: readonly Line[]): void {
  const hashes = line.indent < 4 && /^(?:#{1,6}\s|#{2,6}(?=[^#\s]))/.exec(line.text)?.[0];
  if (hashes) {
    const title = line.text.slice(hashes.length).replace(/\s#{1,6}$/, "");
    Object.assign(line, { kind: "heading", level: hashes.trim().length, text: title.trim() });
  } else if (/^(?:-{3,}|\*{3,}|_{3,}|={3,})$/.test(line.text)) {
    line.kind = "rule";
    const [above, title] = [lines.at(-3), lines.at(-2)];
    // Three dashes right under a sentence are meant as a rule far more often than as an underline.
    if (!/^(?:=|----)/.test(line.text) || title?.kind !== "text" || title.number !== line.number - 1) return;
    if (above?.number === title.number - 1 || !/^[\p{L}\p{N}]/u.test(title.text)) return;
    Object.assign(title, { kind: "heading", level: line.text.startsWith("=") ? 1 : 2 });
    line.kind = "comment";
  }
}

/** The source of some lines, with one blank line for each gap. Comments, rules and front matter are left out. */
export function sliceSource({ text }: Markdown, lines: readonly Line[]): string {
  let [result, last] = ["", 0];
  for (const line of lines) {
    if (line.kind === "comment" || line.kind === "rule" || line.kind === "front") continue;
    const gap = line.kind === "code" ? line.number - last : Math.min(2, line.number - last);
    result += "\n".repeat(result === "" ? 0 : gap) + text.slice(line.start, line.end);
    last = line.number;
  }
  return result.trimEnd();
}

/** The code of the block that opens at `index`. */
export function sliceCodeBlock(lines: readonly Line[], index: number): Line[] {
  let end = index + 1;
  while (lines[end]?.kind === "code") end++;
  return lines.slice(index + 1, end);
}

/** The lines under the heading at `index`, up to the next heading of its rank or to one that `stops` it. */
export function sliceSection(lines: readonly Line[], index: number, stops?: (line: Line) => boolean): Line[] {
  const level = lines[index]?.level ?? 0;
  let end = index + 1;
  for (let line = lines[end]; line; line = lines[++end]) {
    if (line.level !== undefined && (line.level <= level || stops?.(line))) break;
  }
  return lines.slice(index + 1, end);
}

export function findTitle({ lines }: Markdown): string | undefined {
  return lines.find(({ level }) => level === 1)?.text;
}
