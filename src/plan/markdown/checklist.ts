// A list of checkboxes with ids under headings: the shape that spec-kit, Kiro and OpenSpec share.
import { toOneLine } from "../../base/text/escape.js";
import { isCheckpoint } from "../import/files-and-status.js";
import { writesTests } from "../import/group.js";
import type { Group, Item, Notes } from "../import/item.js";
import { type Checkbox, readCheckbox, readLabel, removeStyles } from "./inline.js";
import { BULLET, type Line, type Markdown, sliceSource } from "./lines.js";
import { formatAmendment, insertBelow, takeMarks, tick } from "./marks.js";

export interface ChecklistSection extends Group {
  level: number;
  heading: Line;
  /** Its lines that belong to no entry. */
  lines: Line[];
}

export interface ChecklistEntry {
  id: string;
  /** The rest of its first line. */
  rest: string;
  line: Line;
  box?: Checkbox;
  body: Line[];
  /** The headings above it, the document's title aside. */
  sections: ChecklistSection[];
}

export interface Checklist {
  entries: ChecklistEntry[];
  /** Lines that look like entries but are not. */
  strays: Line[];
  /** The lines under the title and under the headings that have no entries. */
  around: Line[];
}

export type IdReader = (box: Checkbox, line: Line) => { id: string; rest: string } | undefined;

export function readChecklist(markdown: Markdown, readId: IdReader): Checklist {
  const [entries, strays, all]: [ChecklistEntry[], Line[], ChecklistSection[]] = [[], [], []];
  let sections: ChecklistSection[] = [];
  let entry: ChecklistEntry | undefined;
  for (const line of markdown.lines) {
    const hidden = line.kind === "code" || line.kind === "comment";
    const box = readCheckbox(hidden ? { ...line, kind: "text", text: line.text.replace(/^<!--\s*/, "") } : line);
    const named = box && readId(box, line);
    if (hidden ? named : !box && line.kind === "text" && /^\S{1,8}[-*+] \[ \] /.test(line.text)) strays.push(line);
    if (box && named && !hidden) {
      entry = { ...named, line, box, body: [], sections };
      entries.push(entry);
    } else if (line.level !== undefined && line.level <= (entry?.line.level ?? 6)) {
      const section = { title: removeStyles(line.text), level: line.level, heading: line, lines: [] };
      sections = sections.filter(({ level }) => level < section.level);
      if (line.level > 1 || all.length > 0) sections = [...sections, section];
      all.push(section);
      entry = undefined;
    } else {
      const outside =
        entry && entry.line.level === undefined && line.kind === "text" && line.indent <= entry.line.indent;
      if (line.kind === "rule" || (outside && (box || readLabel(line.text)?.name === "checkpoint"))) entry = undefined;
      if (box && box.mark !== "x" && !hidden && !entry) strays.push(line);
      (entry?.body ?? all.at(-1)?.lines)?.push(line);
    }
  }
  for (const section of all) section.text = sliceSource(markdown, section.lines);
  const used = new Set(entries.flatMap((one) => one.sections));
  const around = all.flatMap((section) => (used.has(section) ? [] : [section.heading, ...section.lines]));
  return { entries, strays, around };
}

const FAILING_FIRST =
  /\bfailing\b.{0,40}\b(?:tests?|specs?)\b|\btests?\b.{0,80}\b(?:must|should|they|it|to) fails?\b(?! (?:when|with|if|on|for|gracefully))|失败的?测试|失敗するテスト/i;

/** Whether a title or a note asks for tests that fail at first. */
export function asksForFailingTests(text: string): boolean {
  const start = text.slice(0, 1000);
  return (
    (FAILING_FIRST.test(start) || /\bRED\b/.test(start)) &&
    !/^(?:fix|make|repair|resolve|implement|update|remove|investigate)\b|\bGREEN\b|\bthen (?:implement|make)/i.test(
      start,
    )
  );
}

const CHECKPOINT =
  /^(?:final |最终|最終)?(?:检查点|檢查點|チェックポイント|체크포인트|punto de control|point de contrôle)|^manual(?:ly)? (?:verif|validat|test|check|QA|smoke)/i;

/** Turns an entry into an item. `title` is its first line without the format's own marks. */
export function buildChecklistItem(markdown: Markdown, entry: ChecklistEntry, title: string, notes: Notes): Item {
  const { id, line, box, rest } = entry;
  const { body, amended, last } = takeMarks(markdown, entry.body, notes);
  const isWrapped = (one: Line, at: number): boolean =>
    one.kind === "text" && !BULLET.test(one.text) && one.number === line.number + at + 1;
  const unwrapped =
    !box && (line.kind === "heading" || !BULLET.test(line.text)) ? 0 : body.findIndex((one, at) => !isWrapped(one, at));
  const whole = removeStyles(
    [title, ...body.slice(0, unwrapped < 0 ? undefined : unwrapped).map(({ text }) => text)].join(" "),
  );
  const struck = /^(?:~~|[^~]{0,20}~~[^~]*~~$)/.test(box?.rest ?? "");
  const details = sliceSource(markdown, body);
  const heading = entry.sections.at(-1)?.title ?? "";
  const failing =
    asksForFailingTests(whole) ||
    (writesTests(whole) && /\b(?:MUST|must|should|to) FAIL\b/.test(details)) ||
    (asksForFailingTests(heading) && !/implement/i.test(heading.replace(/before implement/i, "")));
  const words = whole.replace(/^[^\p{L}]+/u, "");
  const checkpoint = isCheckpoint(words) || CHECKPOINT.test(words);
  return {
    id,
    title: toOneLine(whole.slice(0, 1000), 120) || id,
    file: markdown.file,
    line: line.number,
    text: `- ${id} ${rest}${details && `\n${details}`}`,
    done: box?.mark === "x",
    dropped: struck && box?.mark !== "x" ? "it is struck through" : undefined,
    context: entry.sections,
    failing: !checkpoint && failing ? [] : undefined,
    fields: checkpoint ? { human_gate: true } : {},
    amended,
    write: (progress) => [
      ...(progress.status === "done" ? tick(markdown, line) : []),
      ...insertBelow(
        last ?? entry.body.at(-1) ?? line,
        formatAmendment(progress),
        `\n${" ".repeat(line.indent + 2)}- `,
      ),
    ],
  };
}
