// The small forms inside a line of Markdown: code spans, labels, checkboxes and list entries.
import { BULLET, type Line } from "./lines.js";

export function listCodeSpans(text: string): string[] {
  return Array.from(text.matchAll(/(?<!`)(?:``((?:[^`\n]|`(?!`)){1,4000})``|`([^`\n]+)`)/g), ([, double, single]) =>
    (double ?? single ?? "").trim(),
  );
}

export function withoutCode(text: string): string {
  return text.replace(/`[^`\n]*`/g, " ");
}

/** Text without bold and strike-through marks. Code spans stay as they are. */
export function removeStyles(text: string): string {
  return text.replace(/`[^`\n]*`|\*\*|~~/g, (found) => (found.startsWith("`") ? found : "")).trim();
}

/** A heading's words in lower case, without its number, its symbols or a remark in brackets. */
export function toSectionName(title: string): string {
  return title
    .slice(0, 200)
    .toLowerCase()
    .replace(/[(（].*|^[^\p{L}]+/gu, "")
    .replace(/[^\p{L}]+/gu, " ")
    .trim();
}

const LABEL = /^([*_]{0,3})(\p{L}[\p{L}\p{N} /_-]{0,39}?)(?: ?\([^)]{0,60}\))?([*_]{0,3}) ?[:：]([*_]{0,3})/u;

/** Reads `Label: value`, with any bullet or emphasis. The name is returned in lower case. */
export function readLabel(text: string): { name: string; value: string } | undefined {
  const bare = text.replace(BULLET, "");
  const [found, opening = "", name = "", before = "", after = ""] = LABEL.exec(bare) ?? [];
  if (found === undefined) return undefined;
  // Stars after the colon belong to the value, as in `Files:*.ts`, unless they close the label's emphasis.
  const closing = opening !== "" && before === "" ? after : "";
  let value = bare.slice(found.length - after.length + closing.length).trim();
  if (opening !== "" && before + closing === "" && value.endsWith(opening)) value = value.slice(0, -opening.length);
  return { name: name.toLowerCase().replace(/[_-]/g, " ").trim(), value: value.trim() };
}

export interface Checkbox {
  /** What stands in the box, in lower case: "" for an empty one and "x" for any tick. */
  mark: string;
  /** Where the mark is in the line's `text`, and the text that replaces it to tick the box. */
  from: number;
  to: number;
  tick: string;
  /** The bullet or number before it. */
  bullet: string;
  rest: string;
}

const BOX = /^(?:(\\?\[)(\s{0,2}(?:[^\s\]\\\dPp]\ufe0f?|[✅✓✔])?\s{0,2})\\?\](?!\()|([☐☑☒])\ufe0f?)/u;

export function readCheckbox({ kind, text }: Line): Checkbox | undefined {
  if (kind !== "text" && kind !== "heading") return undefined;
  const bullet = (BULLET.exec(text) ?? /^(?:> ?[-*+] +|[-*+](?=\[))/.exec(text))?.[0] ?? "";
  const [found, opening = "", inside, symbol = ""] = BOX.exec(text.slice(bullet.length)) ?? [];
  if (found === undefined) return undefined;
  const content = inside ?? symbol;
  const from = bullet.length + opening.length;
  return {
    mark: /[xXхХｘ×✅✓✔☑☒]/u.test(content) ? "x" : content.replace("☐", "").trim().toLowerCase(),
    from,
    to: from + content.length,
    tick: inside === undefined ? "☑" : "x",
    bullet,
    rest: text.slice(bullet.length + found.length).trim(),
  };
}

/** The entries of a list, each with its wrapped and nested lines; or else the paragraphs. */
export function listEntries(lines: readonly Line[]): string[] {
  const entries: string[] = [];
  let [indent, last] = [Infinity, 0];
  for (const line of lines) {
    if (!["text", "code", "fence"].includes(line.kind)) continue;
    const bullet = line.kind === "text" && BULLET.test(line.text);
    const apart = line.kind === "text" && line.number > last + 1;
    if (entries.length === 0 || ((bullet || apart) && line.indent <= indent)) {
      entries.push(readCheckbox(line)?.rest ?? line.text.replace(BULLET, ""));
      indent = bullet ? line.indent : Infinity;
    } else entries.push(`${entries.pop()}${bullet || line.kind !== "text" ? "\n" : " "}${line.text}`);
    last = line.number;
  }
  return entries.filter((entry) => entry !== "");
}

/** Whether a text is one of the ways in which people write that a field is empty. */
export function isNothing(text: string): boolean {
  const bare = text
    .slice(0, 200)
    .replace(/[*_`[\].。]/g, "")
    .trim();
  return /^\(?(?:(?:none|nothing|n\/a|无|無|なし|없음)\)?(?:\s*[(（,;—–-].*| (?:modified|changed|needed|required)\b.*)?|no|nil|null|[-–—]*)$/i.test(
    bare,
  );
}
