// Changes to a user's file that leave the rest of it byte for byte.
import { getBOMEncoding } from "whatwg-encoding";

/** Replaces a range of the decoded text, whose newlines are plain and which has no byte-order mark. */
export interface TextEdit {
  start: number;
  end: number;
  text: string;
}

export function insertAt(offset: number, text: string): TextEdit {
  return { start: offset, end: offset, text };
}

/** Applies edits that do not overlap, in the file's own encoding and line endings. */
export function applyEdits(bytes: Uint8Array, edits: readonly TextEdit[]): Buffer {
  const encoding = getBOMEncoding(bytes) ?? "UTF-8";
  const raw = new TextDecoder(encoding, { ignoreBOM: true }).decode(bytes);
  const newline = /\r\n?|\n/.exec(raw)?.[0] ?? "\n";
  let [rawOffset, offset] = [raw.startsWith("\ufeff") ? 1 : 0, 0];
  const advance = (target: number): number => {
    for (; offset < target; offset++) rawOffset += raw.startsWith("\r\n", rawOffset) ? 2 : 1;
    return rawOffset;
  };
  let [result, copied] = ["", 0];
  for (const { start, end, text } of edits.toSorted((a, b) => a.start - b.start || a.end - b.end)) {
    result += raw.slice(copied, advance(start)) + text.replaceAll("\n", newline);
    copied = advance(end);
  }
  const encoded = Buffer.from(result + raw.slice(copied), encoding === "UTF-8" ? "utf8" : "utf16le");
  return encoding === "UTF-16BE" ? encoded.swap16() : encoded;
}
