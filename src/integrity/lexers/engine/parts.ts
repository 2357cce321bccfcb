// The parts of a test file that a language can find, and an edit to such a file.
import type { Token, TokenSpan } from "./tokens.js";

export interface LexedAssertion extends TokenSpan {
  /** Its tokens, without its message. */
  tokens: Token[];
  text: string;
  /** It asks for one value or error. A loose one asks only for truth, a type or a bound. */
  exact: boolean;
  /** The two sides of an equality. */
  sides?: [TokenSpan, TokenSpan];
}

export interface Helper extends TokenSpan {
  name: string;
  /** The parameters through which it is given values to check. A hook or a test has none. */
  parameters: string[];
}

export interface Import extends TokenSpan {
  module: string;
  /** The names that it binds; `*` for all. None when it is there for its side effects. */
  names: string[];
}

/** Replaces the characters from `start` up to, but not including, `end`. */
export interface LexedSourceEdit {
  start: number;
  end: number;
  text: string;
}
