// Splits the output of `diff-tree -z --raw -p` by file as it arrives, and discards sections that are too large to read.
import { LIMITS } from "../../src/base/limits.js";

/** A file with a NUL in it has no patch, but its lines are still shown to policies unless it is large. */
const MOST_BINARY_BYTES = 1 << 20;
const TAIL_BYTES = 256;
// Every line of content starts with `+`, `-` or a space, so none can be mistaken for a header.
const HEADER = Buffer.from("\ndiff --git ");

export interface DiffSection {
  /** The section's bytes, or only its last bytes once it is `cut`. */
  parts: Buffer[];
  bytes: number;
  binary: boolean;
  cut: boolean;
}

export class DiffSections {
  readonly #sections: DiffSection[] = [];
  readonly #listing: Buffer[] = [];
  #listed = false;
  /** The last bytes, which may be the start of a header. */
  #held: Buffer = Buffer.alloc(0);
  #kept = 0;

  add(chunk: Buffer): void {
    let bytes = Buffer.concat([this.#held, chunk]);
    if (!this.#listed) {
      const end = bytes.indexOf("\0\0");
      this.#listed = end >= 0;
      this.#listing.push(bytes.subarray(0, this.#listed ? end + 1 : -1));
      this.#held = bytes.subarray(-1);
      if (!this.#listed) return;
      bytes = bytes.subarray(end + 1).fill("\n", 0, 1);
    }
    for (let at = bytes.indexOf(HEADER); at >= 0; at = bytes.indexOf(HEADER)) {
      this.#keep(bytes.subarray(0, at + 1));
      this.#sections.push({ parts: [], bytes: 0, binary: false, cut: false });
      bytes = bytes.subarray(at + 1);
    }
    const sure = Math.max(0, bytes.length - HEADER.length + 1);
    this.#keep(bytes.subarray(0, sure));
    this.#held = bytes.subarray(sure);
  }

  #keep(part: Buffer): void {
    const section = this.#sections.at(-1);
    if (!section) return;
    section.parts.push(part);
    section.bytes += part.length;
    section.binary ||= part.includes(0);
    if (!section.cut) {
      this.#kept += part.length;
      section.cut = (section.binary && section.bytes > MOST_BINARY_BYTES) || this.#kept > LIMITS.diffBytes;
      if (section.cut) this.#kept -= section.bytes;
    }
    if (section.cut) section.parts = [Buffer.from(Buffer.concat(section.parts.slice(-2)).subarray(-TAIL_BYTES))];
  }

  /** Call this after the last chunk has been added. `listing` is the `--raw` part of the output. */
  finish(): { listing: string; sections: DiffSection[] } {
    this.#keep(this.#held);
    return { listing: Buffer.concat(this.#listing).toString(), sections: this.#sections };
  }
}
