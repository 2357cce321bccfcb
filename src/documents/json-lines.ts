import { requireDefined } from "../base/errors.js";
import type { Document } from "./document.js";
import { parseJson } from "./json.js";
import { Problems } from "./problems.js";

/** Whether a file holds one JSON value a line. Its extension decides, or else its first two lines. One list is plain JSON. */
export function isJsonLines(file: string, text: string): boolean {
  if (/^\s*\[/.test(text)) return false;
  return /\.(?:jsonl|ndjson)$/i.test(file) || /^\s*\{".*\}[^\S\n]*\n\s*\{"/.test(text);
}

/** Reads one JSON value a line, as a list of those values. Blank lines and comments are skipped. */
export function parseJsonLines(file: string, text: string): Document {
  const rows: { document: Document; line: number; start: number }[] = [];
  let start = 0;
  for (const [index, source] of text.split("\n").entries()) {
    const line = index + 1;
    try {
      if (!/^\s*(?:$|\/\/|#)/.test(source)) rows.push({ document: parseJson(file, source), line, start });
    } catch (error) {
      throw error instanceof Problems ? new Problems(error.problems.map((problem) => ({ ...problem, line }))) : error;
    }
    start += source.length + 1;
  }
  return {
    file,
    value: rows.map(({ document }) => document.value),
    lineOf: ([index]) => rows[Number(index)]?.line,
    set([index, ...path], fields) {
      const row = requireDefined(rows[Number(index)], "the line to edit");
      const edits = row.document.set?.(path, fields) ?? [];
      return edits.map((edit) => ({ ...edit, start: row.start + edit.start, end: row.start + edit.end }));
    },
  };
}
