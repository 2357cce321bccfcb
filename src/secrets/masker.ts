// Replaces secrets' values in text and in streams (I12).
import type { Secret } from "./recognize.js";
import type { TokenFinder } from "./tokens.js";

/** A line of a multi-line secret is masked by itself if it has at least this many characters. */
const SHORTEST_LINE = 16;
/** So much of a stream's unfinished line is held back, because the next chunk may complete a token in it. */
const LONGEST_TOKEN = 2000;
// eslint-disable-next-line no-control-regex
const COLOURS = /\x1b\[[\d;]*[mK]/g;

/** Returns the text that replaces a secret's value. It is safe inside a JSON string. */
export function buildMask(name: string): string {
  return `[masked ${name.replace(/\W/g, "_")}]`;
}

const escapeText = (maskText: string): string => JSON.stringify(maskText).slice(1, -1);

/** Lists the forms in which a value may appear when nobody is trying to disguise it. */
function listSpellings(value: string): string[] {
  const bytes = Buffer.from(value);
  const lines = value.split(/\r?\n/).filter((line) => line.length >= SHORTEST_LINE && !line.startsWith("-----"));
  // Only whole groups of three bytes encode the same whatever follows them.
  const base64 = bytes.toString("base64", 0, bytes.length - (bytes.length % 3));
  const texts = [
    value,
    escapeText(value),
    escapeText(escapeText(value)),
    encodeURIComponent(bytes.toString()),
    ...lines,
  ];
  if (base64.length >= SHORTEST_LINE) texts.push(base64);
  // Bytes are searched as latin1, in which a character outside ASCII appears as several characters.
  return texts.flatMap((maskText) => [maskText, Buffer.from(maskText).toString("latin1")]);
}

function matchAnyOf(texts: Iterable<string>): RegExp {
  const longestFirst = [...texts].sort((a, b) => b.length - a.length);
  return new RegExp(longestFirst.map((text) => text.replace(/[$()*+.?[\\\]^{|}]/g, "\\$&")).join("|"), "g");
}

/** Finds where to cut a stream's text so that no token is cut in two: before its unfinished line, or a word of that. */
function findUnfinishedToken(text: string): number {
  const earliest = text.length - LONGEST_TOKEN;
  const lineStart = text.lastIndexOf("\n") + 1;
  if (lineStart >= earliest) return lineStart;
  return earliest + Math.max(0, text.slice(earliest).search(/[\s"',;]/));
}

export class Masker {
  /** The secret's name, by spelling. */
  readonly #names = new Map<string, string>();
  #pattern?: RegExp;
  /** Once this is set, providers' tokens are masked too, though `find` does not count them. */
  findTokens?: TokenFinder;

  add(secrets: readonly Secret[]): void {
    const known = this.#names.size;
    for (const { name, value } of secrets) for (const maskText of listSpellings(value)) this.#names.set(maskText, name);
    if (this.#names.size === known) return;
    this.#pattern = matchAnyOf(this.#names.keys());
  }

  get empty(): boolean {
    return this.#pattern === undefined;
  }

  /** The length of the longest text that it looks for. */
  get reach(): number {
    return [...this.#names.keys()].reduce((most, maskText) => Math.max(most, maskText.length), 0);
  }

  /** Each distinct spelling that stands in the text, with its secret's name. */
  find(maskText: string): Secret[] {
    const found = new Set(this.#pattern && maskText.match(this.#pattern));
    return [...found].map((value) => ({ name: this.#names.get(value) ?? "", value }));
  }

  /** A colour may start inside a secret, as `grep --color` has it, and a screen would still show the whole value. */
  maskText(text: string): string {
    const masked = this.#maskAsWritten(text);
    const plain = masked.replace(COLOURS, "");
    if (plain === masked) return masked;
    const maskedPlain = this.#maskAsWritten(plain);
    return maskedPlain === plain ? masked : maskedPlain;
  }

  #maskAsWritten(text: string): string {
    const masked = this.#pattern
      ? text.replace(this.#pattern, (found) => buildMask(this.#names.get(found) ?? ""))
      : text;
    const tokens = this.findTokens?.(masked) ?? [];
    if (tokens.length === 0) return masked;
    const names = new Map(tokens.map(({ provider, value }) => [value, `${provider}_token`]));
    return masked.replace(matchAnyOf(names.keys()), (found) => buildMask(names.get(found) ?? ""));
  }

  /** A copy of a JSON value with every string masked. */
  maskValue<T>(value: T): T {
    if (this.empty && !this.findTokens) return value;
    if (typeof value === "string") return this.maskText(value) as T;
    if (Array.isArray(value)) return value.map((item: unknown) => this.maskValue(item)) as T;
    if (typeof value !== "object" || value === null) return value;
    return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, this.maskValue(item as unknown)])) as T;
  }

  /** Masks a stream of bytes. Call the result with each chunk, and last with none. */
  createStreamMask(): (chunk?: Buffer) => Buffer {
    let held = "";
    return (chunk) => {
      if (this.empty && !this.findTokens) return chunk ?? Buffer.alloc(0);
      const maskText = held + (chunk?.toString("latin1") ?? "");
      let cut = chunk ? this.#findUnfinishedSecret(maskText) : maskText.length;
      if (chunk && this.findTokens) cut = Math.min(cut, findUnfinishedToken(maskText));
      for (const { index, 0: found } of this.#pattern && cut < maskText.length
        ? maskText.matchAll(this.#pattern)
        : []) {
        if (index < cut && cut < index + found.length) cut = this.#findUnfinishedSecret(maskText, index + found.length);
      }
      held = maskText.slice(cut);
      return Buffer.from(this.maskText(maskText.slice(0, cut)), "latin1");
    };
  }

  /** Finds the offset from which the text's end may be the start of a secret that the next chunk completes. */
  #findUnfinishedSecret(maskText: string, from = 0): number {
    let start = maskText.length;
    for (const spelling of this.#names.keys()) {
      const first = spelling.charAt(0);
      let at = maskText.indexOf(first, Math.max(from, maskText.length - spelling.length + 1));
      while (at >= 0 && at < start && !spelling.startsWith(maskText.slice(at))) at = maskText.indexOf(first, at + 1);
      if (at >= 0) start = Math.min(start, at);
    }
    return start;
  }
}
