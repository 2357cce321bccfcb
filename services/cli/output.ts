// Results go to standard output, all else to standard error. Nothing that is printed can drive a terminal.
import { printable } from "../../src/base/text/escape.js";
import { mask } from "../secrets/known.js";

let around = (write: () => void): void => write();

/** Lets a panel step aside while something is said. */
export function aroundSaying(wrapper: typeof around): void {
  around = wrapper;
}

export function say(text: string): void {
  around(() => process.stderr.write(`${mask(printable(text))}\n`));
}

export function print(text: string): void {
  process.stdout.write(`${printable(text).trimEnd()}\n`);
}

/** JSON leaves some control characters as they are; escaped, they mean the same and do nothing. */
export function jsonText(value: unknown, indent?: number): string {
  const escape = (character: string): string => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`;
  return JSON.stringify(value, undefined, indent).replace(/[\u007f-\u009f\u2028\u2029]/g, escape);
}

export function printJson(value: unknown): void {
  process.stdout.write(`${jsonText(value, process.stdout.isTTY ? 2 : undefined)}\n`);
}

/** Prints a command's result: the value with `--json`, otherwise the text. */
export function printResult(options: { json?: boolean }, value: () => unknown, text: () => string): void {
  if (options.json) printJson(value());
  else print(text());
}

/** Prints many lines, waiting whenever the reader falls behind. */
export async function printLines(lines: Iterable<string>): Promise<void> {
  let chunk = "";
  const flush = (): Promise<unknown> => new Promise((resolve) => process.stdout.write(chunk, resolve));
  try {
    for (const line of lines) {
      chunk += line;
      if (chunk.length < 65_536) continue;
      const failed = await flush();
      chunk = "";
      if (failed) return;
    }
  } finally {
    await flush();
  }
}
