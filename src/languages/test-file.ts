// What the reader finds in a file of tests.
import type { Language } from "./language.js";
import type { SyntaxNode } from "./syntax.js";

export interface Literal {
  /** A `keyword` is true, false or null, in that spelling for every language. */
  kind: "number" | "string" | "keyword" | "pattern";
  /** A string has no quotes here, and a number is written as JavaScript would print it. */
  value: string;
  node: SyntaxNode;
}

export type AssertionKind =
  /** The value is given in full, perhaps within a tolerance. */
  | "equal"
  /** The value holds or matches something. */
  | "partial"
  | "below"
  | "above"
  | "type"
  /** The value is true, or false if that is what `expected` holds. */
  | "truth"
  /** Nearly any value would do: it differs from something, is defined, or meets one of several conditions. */
  | "vague"
  | "throws"
  /** An assertion of a kind that the reader does not know. */
  | "other"
  /** A row of a table that the test is run with. */
  | "row"
  /** A call that stands alone. It asserts only if the function that it calls does. */
  | "call";

export interface Assertion {
  kind: AssertionKind;
  node: SyntaxNode;
  /** The literals that the checked value is made from. Variables are followed to their values. */
  inputs: Literal[];
  /** The literals of the expected value. In a row that is the cell with a name such as `want`, or else the last cell. */
  expected: Literal[];
  /** The expected value as it is written. */
  expectedText: string;
  /** The keys and the names in the expected value, such as `id:` or `TypeError`. */
  expectedNames: string[];
  /** The functions that give the checked value, the outermost first. */
  calls: string[];
  /** The member that is checked, such as `length` in `list(3).length`, or else empty. */
  member: string;
  /** The expression that gives the expected value, if there is just one. */
  expectedNode?: SyntaxNode;
  tolerance?: number;
  /** A condition that makes the assertion fail if it is negated. */
  condition?: SyntaxNode;
}

export interface TestCase {
  /**
   * A `helper` is a function outside the tests that asserts. A `script` stands for the assertions outside all tests and
   * functions, and has the file's path as its name.
   */
  kind: "test" | "helper" | "script";
  /** A title that is computed is given as `${expression}`. */
  name: string;
  /** The names of the groups around it, the outermost first. */
  groups: string[];
  path: string;
  line: number;
  node: SyntaxNode;
  /** It or a group around it is marked to be skipped, always or on a condition, or as expected to fail. */
  skipped: boolean;
  /** Those that compare constants, or a value with itself, are left out. */
  assertions: Assertion[];
}

export interface TestFile {
  path: string;
  text: string;
  language: Language;
  root: SyntaxNode;
  tests: TestCase[];
  /** The outermost tests and groups. In a source file, these are the parts that are not source. */
  regions: { start: number; end: number }[];
}
