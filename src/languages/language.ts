import type { SyntaxNode } from "./syntax.js";

/** All that is particular to one programming language. The files in reader/ do the rest for every language. */
export interface Language {
  /** The name of its grammar in @vscode/tree-sitter-wasm. */
  grammar: string;
  /** Matches the paths of its files. */
  files: RegExp;
  /** Matches the paths that hold tests in its own layouts, beyond the usual ones in test-paths.ts. */
  testFiles?: RegExp;
  /** Reads the test or the group of tests that this node declares, if it declares one. */
  readDeclaration(node: SyntaxNode): TestDeclaration | undefined;

  /** Rewrites a file so that the grammar reads more of it. No character may change its place. */
  prepare?(text: string): string;
  /** Matches the text of a source file that holds tests too. */
  inlineTests?: RegExp;
  /** Matches each example in a source file's documentation that is run as a test. It needs the `g` flag. */
  docExamples?: RegExp;
  /** Its assertions take the expected value before the actual one. */
  expectedFirst?: boolean;
  /** Of two tests with the same name in the same group, only the later one exists. */
  laterTestWins?: boolean;
  /** Its compiler refuses to compare values of different types. */
  typed?: boolean;
  /** The operator that negates a condition. The default is `!`. */
  not?: string;
  /** Match lines that touch exits, assertions, equality or the runner. They only make a trial worth running. */
  tamperSigns?: RegExp[];
}

export interface TestDeclaration {
  kind: "test" | "group";
  name: string;
  /** Where it starts, if that is before its node, as with attributes that stand beside a function. */
  start?: number;
  /** It is marked to be skipped, always or on a condition, or as expected to fail. */
  skipped?: boolean;
  /** Lists whose items it is run with, or the names of variables or functions that give such lists. */
  tables?: SyntaxNode[];
  /** Single rows that it is run with, such as the arguments of `[InlineData(2, 4)]`. */
  rows?: SyntaxNode[];
}
