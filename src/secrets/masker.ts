// Replaces secrets' values in text and in streams (I12).
import type { Secret } from "./recognize.js";

/** A line of a multi-line secret is masked by itself if it has at least this many characters. */
const SHORTEST_LINE = 16;

/** Returns the text that replaces a secret's value. It is safe inside a JSON string. */
export function maskFor(name: string): string {
  return `[masked ${name.replace(/\W/g, "_")}]`;
}

const escaped = (text: string): string => JSON.stringify(text).slice(1, -1);

/** Lists the forms in which a value may appear when nobody is trying to disguise it. */
function spellingsOf(value: string): string[] {
  const bytes = Buffer.from(value);
  const lines = value.split(/\r?\n/).filter((line) => line.length >= SHORTEST_LINE && !line.startsWith("-----"));
  // Only whole groups of three bytes encode the same whatever follows them.
  const base64 = bytes.toString("base64", 0, bytes.length - (bytes.length % 3));
  const texts = [value, escaped(value), escaped(escaped(value)), encodeURIComponent(bytes.toString()), ...lines];
  if (base64.length >= SHORTEST_LINE) texts.push(base64);
  // Bytes are searched as latin1, in which a character outside ASCII appears as several characters.
  return texts.flatMap((text) => [text, Buffer.from(text).toString("latin1")]);
}

export class Masker {
  /** The secret's name, by spelling. */
  readonly #names = new Map<string, string>();
  #pattern?: RegExp;

  add(secrets: readonly Secret[]): void {
    const known = this.#names.size;
    for (const { name, value } of secrets) for (const text of spellingsOf(value)) this.#names.set(text, name);
    if (this.#names.size === known) return;
    const longestFirst = [...this.#names.keys()].sort((a, b) => b.length - a.length);
    this.#pattern = new RegExp(longestFirst.map((text) => text.replace(/[$()*+.?[\\\]^{|}]/g, "\\$&")).join("|"), "g");
  }

  get empty(): boolean {
    return this.#pattern === undefined;
  }

  /** The length of the longest text that it looks for. */
  get reach(): number {
    return [...this.#names.keys()].reduce((most, text) => Math.max(most, text.length), 0);
  }

  /** Each distinct spelling that stands in the text, with its secret's name. */
  find(text: string): Secret[] {
    const found = new Set(this.#pattern && text.match(this.#pattern));
    return [...found].map((value) => ({ name: this.#names.get(value) ?? "", value }));
  }

  text(text: string): string {
    return this.#pattern ? text.replace(this.#pattern, (found) => maskFor(this.#names.get(found) ?? "")) : text;
  }

  /** A copy of a JSON value with every string masked. */
  deep<T>(value: T): T {
    if (this.empty) return value;
    if (typeof value === "string") return this.text(value) as T;
    if (Array.isArray(value)) return value.map((item: unknown) => this.deep(item)) as T;
    if (typeof value !== "object" || value === null) return value;
    return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, this.deep(item as unknown)])) as T;
  }

  /** Masks a stream of bytes. Call the result with each chunk, and last with none. */
  stream(): (chunk?: Buffer) => Buffer {
    let held = "";
    return (chunk) => {
      if (!this.#pattern) return chunk ?? Buffer.alloc(0);
      const text = held + (chunk?.toString("latin1") ?? "");
      let cut = chunk ? this.#findUnfinishedSecret(text) : text.length;
      for (const { index, 0: found } of cut < text.length ? text.matchAll(this.#pattern) : []) {
        if (index < cut && cut < index + found.length) cut = this.#findUnfinishedSecret(text, index + found.length);
      }
      held = text.slice(cut);
      return Buffer.from(this.text(text.slice(0, cut)), "latin1");
    };
  }

  /** Finds the offset from which the text's end may be the start of a secret that the next chunk completes. */
  #findUnfinishedSecret(text: string, from = 0): number {
    let start = text.length;
    for (const spelling of this.#names.keys()) {
      const first = spelling.charAt(0);
      let at = text.indexOf(first, Math.max(from, text.length - spelling.length + 1));
      while (at >= 0 && at < start && !spelling.startsWith(text.slice(at))) at = text.indexOf(first, at + 1);
      if (at >= 0) start = Math.min(start, at);
    }
    return start;
  }
}
