// Escapes users' and agents' text, so that a terminal, Markdown or a shell never interprets it.
import { stripVTControlCharacters } from "node:util";

// Control characters but for tab and newline, and the marks that reorder text.
// eslint-disable-next-line no-control-regex
const UNPRINTABLE = /[\u0000-\u0008\u000b-\u001f\u007f-\u009f\u2028\u2029\u202a-\u202e\u2066-\u2069]/g;

/** Removes or replaces the characters that could control a terminal. Newlines are kept. */
export function makePrintable(text: string): string {
  return stripVTControlCharacters(text).replace(/\r\n?/g, "\n").replace(UNPRINTABLE, "\ufffd");
}

/** Printable text on one line of at most `limit` characters. */
export function toOneLine(text: string, limit = 400): string {
  const line = makePrintable(text).replace(/\s+/g, " ").trim();
  return line.length > limit ? `${line.slice(0, limit - 1)}…` : line;
}

/** One line that Markdown shows as it is: no links, tags, emphasis or table cells. */
export function escapeMarkdown(text: string, limit?: number): string {
  return toOneLine(text, limit).replace(/[\\`*[\]<>|~]|&(?=#?\w+;)|\b_+|_+\b/g, (found) => found.replace(/./g, "\\$&"));
}

/** A Markdown code block that nothing in the text can close. */
export function toCodeBlock(text: string, language = ""): string {
  const longest = (text.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length), 2);
  const fence = "`".repeat(longest + 1);
  return `${fence}${language}\n${text.replace(/\n$/, "")}\n${fence}`;
}

export function indentText(text: string, spaces: number): string {
  return makePrintable(text)
    .trimEnd()
    .replace(/^(?=.)/gm, " ".repeat(spaces));
}

/** Quotes text as one word of a shell command. */
export function quoteForShell(text: string): string {
  if (/^[\w@%+=:,./-]+$/.test(text)) return text;
  if (makePrintable(text) === text && !/[\n\t]/.test(text)) return `'${text.replaceAll("'", "'\\''")}'`;
  const bytes = [...Buffer.from(text)].map((byte) => {
    const character = String.fromCharCode(byte);
    return /[\w .:-]/.test(character) ? character : `\\x${byte.toString(16).padStart(2, "0")}`;
  });
  return `$'${bytes.join("")}'`;
}
