import { Transform } from "node:stream";
import { setImmediate as yieldToOthers } from "node:timers/promises";
import { LIMITS } from "../../src/base/limits.js";

/** Turns bytes into lines of text, each passed through `mask`. What a line has past `limit` bytes is dropped. */
export function createLineSplitter(mask: (line: string) => string, limit: number = LIMITS.agentLineBytes): Transform {
  let parts: Buffer[] = [];
  let length = 0;
  const keep = (part: Buffer): void => {
    if (length < limit) parts.push(part.subarray(0, limit - length));
    length += part.length;
  };
  const take = (): string => {
    const line = Buffer.concat(parts).toString("utf8");
    [parts, length] = [[], 0];
    return mask(line);
  };
  return new Transform({
    readableObjectMode: true,
    readableHighWaterMark: 1,
    transform(chunk: Buffer, _encoding, done) {
      let start = 0;
      for (let end = chunk.indexOf(10); end >= 0; start = end + 1, end = chunk.indexOf(10, start)) {
        keep(chunk.subarray(start, end));
        this.push(take());
      }
      keep(chunk.subarray(start));
      done();
    },
    flush(done) {
      if (length > 0) this.push(take());
      done();
    },
  });
}

const LONGEST_TURN_MS = 5;

/** Passes lines on, and lets timers and other tasks run in between. Lines that are ready would never let them. */
export async function* shareTime(lines: AsyncIterable<string>): AsyncGenerator<string> {
  let since = performance.now();
  for await (const line of lines) {
    yield line;
    if (performance.now() - since < LONGEST_TURN_MS) continue;
    await yieldToOthers();
    since = performance.now();
  }
}
