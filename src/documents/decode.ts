import { refuse } from "./problems.js";

export function encodingOf([first, second]: Uint8Array): "utf-8" | "utf-16le" | "utf-16be" {
  if ((first === 0xff && second === 0xfe) || (first !== 0 && second === 0)) return "utf-16le";
  return (first === 0xfe && second === 0xff) || (first === 0 && second !== 0) ? "utf-16be" : "utf-8";
}

/**
 * A file's text with plain newlines, from UTF-8 or UTF-16, with or without a byte-order mark. No-break spaces come with
 * text that is copied from a page, and look like spaces, so they are read as spaces.
 */
export function decodeText(file: string, bytes: Uint8Array): string {
  const encoding = encodingOf(bytes);
  try {
    return new TextDecoder(encoding, { fatal: true })
      .decode(bytes)
      .replace(/\r\n?/g, "\n")
      .replace(/[\u00a0\u202f]/g, " ");
  } catch {
    const loose = new TextDecoder(encoding).decode(bytes);
    const line = loose.slice(0, loose.indexOf("\ufffd")).split("\n").length;
    return refuse(file, `this is not ${encoding.toUpperCase()} text. Save the file as UTF-8.`, line);
  }
}
