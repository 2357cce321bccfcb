import fs from "node:fs";
import { CannotGoOn, describeError } from "../../src/base/errors.js";
import type { Sealed } from "../../src/events/chain.js";
import type { Log } from "./log.js";

export function formatLogLines(batch: readonly Sealed[]): string {
  return batch.map(({ line }) => `${line}\n`).join("");
}

/** The writer of `events.jsonl`. Open it only while holding the run's lock (I3). */
export class FileLog implements Log {
  readonly #handle: number;
  #length: number;

  /** `length` is where the last whole batch ends. What follows is a torn write that nothing acted on, and is cut. */
  constructor(
    readonly file: string,
    length: number,
  ) {
    this.#handle = fs.openSync(file, fs.constants.O_WRONLY | fs.constants.O_CREAT);
    this.#length = length;
    if (fs.fstatSync(this.#handle).size > length) fs.ftruncateSync(this.#handle, length);
  }

  // The calls are synchronous: nothing may act before they return anyway, and the thread pool only adds delay.
  append(batch: readonly Sealed[]): Promise<void> {
    const bytes = Buffer.from(formatLogLines(batch));
    try {
      if (fs.fstatSync(this.#handle).size !== this.#length) throw new Error("something else has written to it");
      // The write names its position, so that a leader that was frozen here only overwrites the same bytes that its
      // successor wrote.
      for (let done = 0; done < bytes.length;)
        done += fs.writeSync(this.#handle, bytes, done, bytes.length - done, this.#length + done);
      fs.fdatasyncSync(this.#handle);
    } catch (error) {
      return Promise.reject(
        new CannotGoOn(`Cannot write ${this.file}: ${describeError(error)}. Mend that, then resume.`),
      );
    }
    this.#length += bytes.length;
    return Promise.resolve();
  }

  close(): void {
    fs.closeSync(this.#handle);
  }
}
