// A file's test cases, and the groups around them: describe blocks, classes and modules.
import type { TokenSpan } from "./tokens.js";

export interface Block extends TokenSpan {
  name: string;
  /** The index of the first token of its body. What stands before is its head: title, options, decorators. */
  body: number;
}

export interface Outline {
  cases: Block[];
  groups: Block[];
}
