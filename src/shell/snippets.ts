// A rough reading of a one-liner in another language: enough to tell its code from the text in its strings.
import type { SimpleCommand } from "./command.js";
import { SHELLS, findInlineCode } from "./interpreters.js";
import { isAmong } from "./options.js";

const MOST_CHARS = 1 << 16;
// A missing closing quote is accepted, so that no stretch of text is scanned twice.
const STRING = /"""[^]*?(?:"""|$)|'''[^]*?(?:'''|$)|"(?:[^"\\\n]|\\.)*"?|'(?:[^'\\\n]|\\.)*'?|`(?:[^`\\]|\\[^])*`?/g;

class Snippet {
  /** The code, with `§0`, `§1` and so on in place of its strings. */
  readonly code: string;
  readonly #strings: string[] = [];

  constructor(text: string) {
    const set = (literal: string): string => `§${this.#strings.push(literal.slice(1, -1)) - 1}`;
    this.code = text.slice(0, MOST_CHARS).replace(STRING, set);
  }

  /** For each match of a global pattern, the strings inside it. */
  findStrings(pattern: RegExp): string[][] {
    return (this.code.match(pattern) ?? []).map((match) =>
      [...match.matchAll(/§(\d+)/g)].map(([, index]) => this.#strings[Number(index)] ?? ""),
    );
  }
}

const snippets = new WeakMap<string[], Snippet | undefined>();

/** Returns the inline code that is given to an interpreter other than a shell. */
export function findSnippet(command: SimpleCommand): Snippet | undefined {
  if (!snippets.has(command.args)) {
    const code = isAmong(command.program, `${SHELLS} eval source .`) ? undefined : findInlineCode(command);
    const text = code?.from === "text" ? code.text : code?.from === "input" ? command.input : undefined;
    snippets.set(command.args, text === undefined ? undefined : new Snippet(text));
  }
  return snippets.get(command.args);
}
