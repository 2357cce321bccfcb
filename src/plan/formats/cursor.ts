// Reads Cursor's `.plan.md`. The `todos` in its front matter are the work, and its text says how to do them.
import { toOneLine } from "../../base/text/escape.js";
import type { Item, Notes, ParsedPlan } from "../import/item.js";
import { findValue, readIds, readRows, toText } from "../import/records.js";
import { shareWholePlan } from "../markdown/context.js";
import { readFrontMatter } from "../markdown/front-matter.js";
import type { Markdown } from "../markdown/lines.js";
import { defineReader } from "./reader.js";

export const cursorReader = defineReader("markdown", {
  format: "cursor",
  help: ["Cursor", "`todos` in the front matter"],
  rank(markdown) {
    const { lines } = readFrontMatter(markdown);
    const has = (key: RegExp): boolean => lines.some(({ text }) => key.test(text));
    return has(/^todos:/i) && has(/\bcontent"?:/i) ? 95 : 0;
  },
  read: readCursor,
});

const PRIVATE_USE = 0xe000;

/** A todo's text is often not quoted. Its symbols are hidden from the YAML parser, and every offset stays as it is. */
function hideSymbols(text: string): string {
  const hide = (symbol: string): string => String.fromCharCode(PRIVATE_USE + symbol.charCodeAt(0));
  return text.replace(/(?<=^[ -]{1,12}content: )[^\s"'|>].*/gm, (value) => value.replace(/[:#`*@&!%[{]/g, hide));
}

function restoreSymbols(text: string): string {
  return text.replace(/[\ue000-\ue07f]/g, (hidden) => String.fromCharCode(hidden.charCodeAt(0) - PRIVATE_USE));
}

function readCursor(markdown: Markdown, notes: Notes): ParsedPlan {
  const front = readFrontMatter({ ...markdown, text: hideSymbols(markdown.text) });
  const document = front.read(["todos", "phases"]);
  const { todos = [], phases } = document.value;
  const rows = [
    ...readRows(document, ["todos"], todos, notes),
    ...(Array.isArray(phases) ? phases : []).flatMap((phase, at) =>
      readRows(document, ["phases", at, "todos"], findValue(phase, "todos") ?? [], notes),
    ),
  ];
  // The overview is taken as it is written, because it is often not valid YAML.
  const overview = /^overview:.*(?:\n[ \t].*)*/im.exec(markdown.text.slice(0, front.lines.at(-1)?.end))?.[0] ?? "";
  const plan = shareWholePlan(markdown, markdown.lines, rows.length, notes);
  const context = [{ ...plan, text: `${overview}\n\n${plan.text}`.trim() }, { title: "Your task" }];
  const items = rows.map((row): Item => {
    const content = restoreSymbols(toText(row.take("content")));
    return {
      ...row.describe(toOneLine(content, 120), [content], notes),
      // Cursor works down its list, so a dependency adds to that order.
      after: readIds(row.take("dependencies")),
      context,
      write: ({ status, amended }) => row.write(status === "done" ? { status: "completed" } : {}, amended),
    };
  });
  return { items };
}
