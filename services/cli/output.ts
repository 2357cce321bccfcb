// Results go to standard output, and all else goes to standard error. Control characters are escaped in both.
import { makePrintable } from "../../src/base/text/escape.js";
import { formatJson } from "../../src/base/text/json.js";
import { mask } from "../secrets/known.js";

let around = (write: () => void): void => write();

/** Lets the progress panel clear itself before each message and draw itself again after it. */
export function wrapMessages(wrapper: typeof around): void {
  around = wrapper;
}

export function say(text: string): void {
  around(() => process.stderr.write(`${mask(makePrintable(text))}\n`));
}

export function print(text: string): void {
  process.stdout.write(`${makePrintable(text).trimEnd()}\n`);
}

export function printJson(value: unknown): void {
  process.stdout.write(`${formatJson(value, process.stdout.isTTY ? 2 : undefined)}\n`);
}

/** Prints a command's result: the value with `--json`, otherwise the text. */
export function printResult(options: { json?: boolean }, value: unknown, formatText: () => string): void {
  if (options.json) printJson(value);
  else print(formatText());
}

/** Prints a line for each item, and waits whenever the reader falls behind. */
export async function printLines<T>(items: Iterable<T>, format: (item: T) => string): Promise<void> {
  let chunk = "";
  const flush = (): Promise<unknown> => new Promise((resolve) => process.stdout.write(chunk, resolve));
  try {
    for (const item of items) {
      chunk += `${format(item)}\n`;
      if (chunk.length < 65_536) continue;
      const failed = await flush();
      chunk = "";
      if (failed) return;
    }
  } finally {
    await flush();
  }
}
