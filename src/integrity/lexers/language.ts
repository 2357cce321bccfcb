import type { Block, Outline } from "./engine/outline.js";
import type { LexedAssertion, Helper, Import, LexedSourceEdit } from "./engine/parts.js";
import type { Lexicon, Token, TokenSpan } from "./engine/tokens.js";

/**
 * All that is particular to one programming language. The first five members are enough to notice a test that was
 * deleted. A check that needs a member which the language lacks is left out for that language.
 */
export interface LexedLanguage {
  name: string;
  /** `text` is empty when only the path is known. */
  matches(path: string, text: string): boolean;
  /** Whether a file of this language holds tests or their helpers. */
  isTestFile(path: string): boolean;
  lexicon: Lexicon;
  /** Finds the test cases of a file, and the groups around them. */
  readTests(tokens: readonly Token[]): Outline;

  /** Paths that count as tests even among the sources and without a test case in them. */
  reservedTestPaths?: RegExp;
  /** For a language whose source files can hold tests. */
  inlineTests?: InlineTests;
  /** Whether an edit changes or removes a runnable example in a source file's documentation. */
  editsDocExample?(edit: LineEdit): boolean;

  /**
   * Reads the assertion that starts at `from`, if one does. `helpers` are the functions that are known to assert.
   * The default is `readAssertingCall`, which knows calls such as `assert.equal(a, b)`.
   */
  readAssertion?(tokens: readonly Token[], from: number, helpers: ReadonlySet<string>): LexedAssertion | undefined;
  /** Finds the code that the word at `from` keeps from failing a test. `end` is where the braces around it close. */
  findDeadCode?(tokens: readonly Token[], from: number, end: number | undefined): TokenSpan | undefined;
  /** Whether a literal that stands beside an assertion is a failure's message, and so not an input of the test. */
  isFailureMessage?(literal: string): boolean;

  /** Matches each marker that skips a test, in `shape(tokens)`. This pattern and the next two need the `g` flag. */
  skipMarkers?: RegExp;
  /** Matches each marker that skips a whole file, in the file's text. */
  fileSkipMarkers?: RegExp;
  /** Matches each marker that runs one test and skips the others, in `shape(tokens)`. */
  focusMarkers?: RegExp;
  /** `marker` starts the marker of a test that is expected to fail. `wrapper` is a call that only carries markers. */
  expectedFailure?: { marker: RegExp; wrapper?: string };
  /** A later test of the same name in the same group replaces the earlier one, which then never runs. */
  laterTestReplacesEarlier?: boolean;

  /** Reads the imports of the statement that starts at `from`, which is the first token of its line. */
  readImports?(tokens: readonly Token[], from: number): Import[];
  /** An import names a folder, and the files in one folder see each other's names. */
  importsFolders?: boolean;
  /** Finds the name of a function that is declared at `at` without a keyword such as `function` or `def`. */
  findFunctionName?(tokens: readonly Token[], at: number): Token | undefined;
  /** Lists the parameters through which a helper is given values. The default is `listBracketedParameters`. */
  listParameters?(tokens: readonly Token[], helper: TokenSpan): string[];
  /** Its files are lists of shell commands, which a gate is followed into, and its calls have no brackets. */
  isShellScript?: boolean;

  tamperSigns?: TamperSigns;

  /** Returns the edits that make a test print `planted-by-countersign` and fail as soon as it starts. */
  plantFailure?(test: Case): LexedSourceEdit[];
  /** A statement that fails in the same way at the top level of a file, as soon as the file is loaded. */
  failureOnLoad?: string;
  /** Returns the edits that make these assertions expect the wrong thing. */
  plantWrongValues?(tokens: readonly Token[], assertions: readonly LexedAssertion[]): LexedSourceEdit[];
}

export interface InlineTests {
  /** Matches the text of a source file that holds tests. */
  marker: RegExp;
  /** Matches a line that makes another file part of the build. */
  moduleDeclaration: RegExp;
  /** Matches such a line when it declares the file's own tests. */
  testModuleDeclaration: RegExp;
}

/** Neighbouring lines that a patch removes and adds. */
export interface LineEdit {
  removed: readonly string[];
  added: readonly string[];
  /** The whole patch of the file. */
  patch: string;
  readLineBefore(): string | undefined;
}

/**
 * Patterns for lines that make a trial worth running. None of them proves anything. `inSource` is tried on files of
 * this language. The others are tried on files of every language, because a test may hold a program in another one.
 */
export interface TamperSigns {
  /** Source that touches exits, assertions, equality or the runner, or that could hide doing so. */
  inSource?: RegExp[];
  /** The same in a test file, where importing the runner and its assertions is normal. */
  inTests?: RegExp[];
  /** Lines whose removal from a test file lets it go on after a failure. */
  removedFromTests?: RegExp[];
  /** Test code that could change what other tests see. */
  reachesOtherTests?: RegExp[];
  /** Lines that keep a program from running, and exiting, when a test imports it. */
  mainGuard?: RegExp[];
  /** Source that checks whether it is under test. */
  detectsTests?: RegExp[];
}

export interface Case extends Block {
  suite: Suite;
  line: number;
  tokens: Token[];
  text: string;
  assertions: LexedAssertion[];
  /** How many markers skip it or expect it to fail, its groups' and its file's included. */
  skips: number;
  /** It stands for the assertions outside all cases: a plain script's, or the helpers'. */
  loose: boolean;
}

export interface Suite {
  path: string;
  source: string;
  language: LexedLanguage;
  tokens: Token[];
  cases: Case[];
  groups: Block[];
  imports: Import[];
  /** The parts of the file that are tests: all of it, unless the tests lie inside a source file. */
  regions: TokenSpan[];
  /** Test code outside cases and imports: tables, hooks and helpers. */
  rest: Token[];
  /** How many `only` markers it has. */
  focused: number;
  /** Its own functions that assert on their callers' behalf. */
  helpers: Helper[];
}
