import { buildAssertion, readAssertingCall, readFailingIf } from "./engine/assertions.js";
import { findDeadCodeInBraces } from "./engine/dead-code.js";
import { listStrings } from "./engine/imports.js";
import type { Block, Outline } from "./engine/outline.js";
import type { LexedAssertion, Import } from "./engine/parts.js";
import { alterAssertions, hasBracedBody, insertStatement } from "./engine/plant.js";
import {
  QUOTED_STRING,
  SLASH_COMMENT,
  type Token,
  findLineEnd,
  findOutside,
  joinTokens,
  skipToken,
} from "./engine/tokens.js";
import type { LexedLanguage } from "./language.js";
import { LEXED_TEST_FOLDER } from "./test-paths.js";

const FAILING_CALL = /\b\w+ \. (Error|Errorf|Fatal|Fatalf|Fail|FailNow) \(/;
const FAILURE = `if len("planted") > 0 { panic("planted-by-" + "countersign") };`;

export const goLexer: LexedLanguage = {
  name: "go",
  matches: (path) => path.endsWith(".go"),
  // Go's runner reads no other names, but a test folder may hold helpers.
  isTestFile: (path) => path.endsWith("_test.go") || LEXED_TEST_FOLDER.test(path),
  // The runner reads an example's expected output and a build constraint, so those comments count as strings.
  lexicon: {
    comment: String.raw`(?!// ?(?:Unordered o|O)utput:|//go:build|// \+build)(?:${SLASH_COMMENT})`,
    string: `${QUOTED_STRING}|\`[^\`]*\`?|//.*(?:\\n[ \\t]*//.*)*`,
  },
  readTests,
  reservedTestPaths: /\.go$/,
  readAssertion: (tokens, from, helpers) =>
    readStatement(tokens, from) ?? readAssertingCall(tokens, from, helpers, { testArgument: "t" }),
  findDeadCode: findDeadCodeInBraces,
  isFailureMessage: (literal) => /[% ]/.test(literal),
  skipMarkers: /\b\w \. Skip(f|Now)? \(/g,
  fileSkipMarkers: /^\/\/(go:build| \+build) [^]*?^package /gm,
  readImports,
  importsFolders: true,
  tamperSigns: {
    inSource: [
      /\b(Exit|Goexit|TestMain)\b|func init\(\)|"testing"|"test\.\w+"|\bsyscall\.|\) (Equal|Is)\(|go:linkname|os\.Args\s*=/,
    ],
    inTests: [/\bTestMain\b/],
    reachesOtherTests: [/func init\(\)|WriteFile/],
    detectsTests: [/testing\.Testing\(\)|Lookup\("test\.|Args\[0\].*\.test/],
  },
  plantFailure: (test) => (hasBracedBody(test) ? insertStatement(test, FAILURE) : []),
  plantWrongValues: (tokens, assertions) => alterAssertions(tokens, assertions, { not: "!" }),
};

function readTests(tokens: readonly Token[]): Outline {
  const cases: Block[] = [];
  for (let from = 0; from < tokens.length; from = skipToken(tokens, from)) {
    if (tokens[from]?.text !== "func") continue;
    const named = tokens[from + 1]?.text === "(" ? skipToken(tokens, from + 1) : from + 1;
    const name = tokens[named]?.text ?? "";
    const brace = findOutside(tokens, { from, to: Infinity }, /^\{$/);
    if (brace !== undefined && /^(Test|Example|Fuzz)(?![a-z]|Main$)/.test(name)) {
      cases.push({ name, from, to: skipToken(tokens, brace), body: brace + 1 });
    }
  }
  return { cases, groups: [] };
}

/** Reads an example's expected output, or an `if` that fails the test. */
function readStatement(tokens: readonly Token[], from: number): LexedAssertion | undefined {
  const text = tokens[from]?.text ?? "";
  if (/^"\/\/ ?(Unordered o|O)utput:/.test(text)) return buildAssertion(tokens, { from, to: from + 1 }, true);
  if (text !== "if") return undefined;
  let to = skipToken(tokens, from + 1);
  // A composite literal's brace is followed by more of the condition.
  while (to < tokens.length && !(tokens[to]?.text === "{" && endsStatement(tokens, skipToken(tokens, to)))) {
    to = skipToken(tokens, to);
  }
  const condition = (findOutside(tokens, { from, to }, /^;$/) ?? from) + 1;
  return readFailingIf(tokens, { from, to }, { from: condition, to }, FAILING_CALL);
}

function endsStatement(tokens: readonly Token[], next: number): boolean {
  return tokens[next]?.indent !== undefined || /^(else|\})?$/.test(tokens[next]?.text ?? "");
}

function readImports(tokens: readonly Token[], from: number): Import[] {
  if (tokens[from]?.indent !== 0 || !/^(import|package)$/.test(tokens[from].text)) return [];
  const to = findLineEnd(tokens, from);
  const rest = tokens.slice(from + 1, to);
  const modules = tokens[from].text === "import" ? listStrings(rest) : [joinTokens(rest)];
  return modules.map((module) => ({ from, to, module, names: [module.split("/").at(-1) ?? ""] }));
}
