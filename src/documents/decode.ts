// Turns the bytes of a user's file into text.
import { isUtf8 } from "node:buffer";
import { decode } from "whatwg-encoding";
import { createLineFinder } from "./document.js";
import { refuse } from "./problems.js";

/** Returns a file's text with plain newlines. The file is UTF-8 unless a byte order mark says that it is UTF-16. */
export function decodeText(file: string, bytes: Uint8Array): string {
  const text = decode(bytes, "UTF-8").replace(/\r\n?/g, "\n");
  const refuseAt = (offset: number, cause: string): never =>
    refuse(file, `${cause}. Save the file as UTF-8.`, createLineFinder(text)(offset));
  // The decoder writes U+FFFD for bytes that it cannot read, but valid UTF-8 may hold that character too.
  const unread = text.indexOf("\ufffd");
  if (unread >= 0 && !isUtf8(bytes)) refuseAt(unread, "this is not UTF-8 text");
  const nul = text.indexOf("\0");
  if (nul >= 0) refuseAt(nul, "this holds a NUL character, as a binary file or UTF-16 with no byte order mark does");
  return text;
}
