import { LIMITS } from "../../src/base/limits.js";

/** Keeps the start and the end of a stream, in bounded memory. */
export class KeptOutput {
  readonly #head: Buffer[] = [];
  #tail: Buffer[] = [];
  #headBytes = 0;
  #tailBytes = 0;
  #total = 0;

  constructor(readonly limit: number = LIMITS.outputBytes) {}

  add(chunk: Buffer): void {
    this.#total += chunk.length;
    const first = chunk.subarray(0, this.limit - this.#headBytes);
    if (first.length > 0) this.#head.push(first);
    this.#headBytes += first.length;
    if (first.length === chunk.length) return;
    this.#tail.push(chunk.subarray(first.length));
    this.#tailBytes += chunk.length - first.length;
    if (this.#tailBytes > 2 * this.limit) {
      this.#tail = [this.#readTail()];
      this.#tailBytes = this.limit;
    }
  }

  #readTail(): Buffer {
    return Buffer.concat(this.#tail).subarray(-this.limit);
  }

  toText(): string {
    const end = this.#readTail();
    const cut = this.#total - this.#headBytes - end.length;
    const note = Buffer.from(cut > 0 ? `\n[… ${cut} bytes cut …]\n` : "");
    return Buffer.concat([...this.#head, note, end]).toString("utf8");
  }
}
