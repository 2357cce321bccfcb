// Writes people's and agents' words into Markdown for a code host, so that they are shown and have no effect.
import { disarmClosingKeywords } from "../../base/text/code-host.js";
import { escapeMarkdown, toOneLine } from "../../base/text/escape.js";

/** The start of a mention, a reference, an address or an emoji. */
const LINKED = /[@#](?=\S)|[!%&](?=\d)|\bG[HL]-(?=\d)|\bwww(?=\.)|:(?=\/\/|[\w+-]+:)/gi;

function escapeWords(text: string, limit: number): string {
  return disarmClosingKeywords(escapeMarkdown(text, limit).replace(LINKED, "$&&#8288;")).replaceAll("$", "\\$");
}

/** At the start of a line, Markdown would read a list or a heading, and GitLab an order such as `/close`. */
function escapeStart(line: string): string {
  return line.replace(/^(\d*)([-+#.)=/])/, "$1\\$2");
}

export function escapeProse(text: string, limit = 300): string {
  return escapeStart(escapeWords(text, limit));
}

export function formatCode(text: string, limit = 120): string {
  const line = disarmClosingKeywords(toOneLine(text, limit));
  const fence = "`".repeat(1 + Math.max(0, ...(line.match(/`+/g) ?? []).map(({ length }) => length)));
  return fence.length > 1 ? `${fence} ${line} ${fence}` : `\`${line}\``;
}

/** What the text has in backticks stays code. */
export function formatSentence(text: string, limit = 300): string {
  const parts = toOneLine(text, limit).split(/(?<=^|[\s(])`([^`\s](?:[^`]*[^`\s])?)`(?=$|[\s.,;:)])/);
  const keepSpaces = (part: string): string => part.replace(/\S(.*\S)?/, (words) => escapeWords(words, limit));
  return escapeStart(
    parts.map((part, index) => (index % 2 === 1 ? formatCode(part, limit) : keepSpaces(part))).join(""),
  );
}
