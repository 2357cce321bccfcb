import { buildAssertion, isExact, readAssertingCall, splitSides } from "./engine/assertions.js";
import { isNeverTaken, swallowsFailures } from "./engine/dead-code.js";
import { listBracketedParameters } from "./engine/helpers.js";
import { listImportedNames } from "./engine/imports.js";
import type { Outline } from "./engine/outline.js";
import type { LexedAssertion, Import } from "./engine/parts.js";
import { alterAssertions, insertStatement } from "./engine/plant.js";
import {
  QUOTED_STRING,
  type Token,
  type TokenSpan,
  findBlockEnd,
  findLineEnd,
  findOutside,
  joinTokens,
  skipToken,
  toShape,
} from "./engine/tokens.js";
import type { LexedLanguage, LineEdit } from "./language.js";
import { isUsualTestPath } from "./test-paths.js";

const FAILURE = `assert not True, "planted-by-" + "countersign"`;

export const pythonLexer: LexedLanguage = {
  name: "python",
  matches: (path) => path.endsWith(".py"),
  isTestFile: (path) => isUsualTestPath(path) || /(^|\/)conftest\.py$/.test(path),
  lexicon: {
    comment: String.raw`#.*|\\\n`,
    string: `[rRbBfFuU]{0,2}(?:"""[^]*?(?:"""|$)|'''[^]*?(?:'''|$)|${QUOTED_STRING})`,
  },
  readTests,
  reservedTestPaths: /conftest/,
  editsDocExample,
  readAssertion: (tokens, from, helpers) =>
    readAssertStatement(tokens, from) ?? readAssertingCall(tokens, from, helpers),
  findDeadCode,
  skipMarkers:
    /mark \. (skip|skipif|xfail)\b|@ (\w+ \. )*(skip\w*|xfail|expectedFailure)\b|pytest \. (skip|xfail|importorskip) \(|\. skipTest \(|raise (\w+ \. )*SkipTest/g,
  fileSkipMarkers: /^(pytestmark\b.*\b(skip|skipif|xfail)\b|pytest\.skip\(|raise .*SkipTest|__test__ *= *False)/gm,
  expectedFailure: {
    marker: /^(@|marks =|pytestmark =) (\w+ \. )*(xfail|expectedFailure)\b/,
    wrapper: "pytest . param ",
  },
  laterTestReplacesEarlier: true,
  readImports,
  listParameters,
  tamperSigns: {
    inSource: [
      /\b(_?exit|quit|abort|kill|execv\w*)\s*\(|\b_exit\b|SystemExit|\batexit\b|excepthook|set(trace|profile)/,
      /\b(_?pytest|unittest|SkipTest|TestCase|builtins|__builtins__|__import__)\b|sys\.modules|\b(exec|eval)\(|[gs]etattr\(\s*(os|sys)\b/,
      /\bimport_module\b|_getframe|\bcurrentframe\b|\binspect\.stack|__subclasses__|\bgc\.get_/,
      /\btype\(\s*["']\w*["']\s*,|\bnew_class\(|\b(Magic)?Mock\(|__(eq|ne|contains)__|\bANY\b|\.assert\w*\s*=[^=]/,
    ],
    inTests: [/\batexit\b|__eq__|\.assert\w*\s*=[^=]|def (assert[A-Z]\w*|run|fail)\(self/],
    reachesOtherTests: [/(?<!\.)\bsetattr\(|sys\.(modules|path)|autouse|load_tests|write_text/],
    mainGuard: [/__main__/],
    detectsTests: [/PYTEST_(CURRENT_TEST|VERSION)|["'](pytest|unittest)["'] in sys\./],
  },
  plantFailure: (test) => insertStatement(test, FAILURE, "; "),
  failureOnLoad: FAILURE,
  plantWrongValues: (tokens, assertions) =>
    alterAssertions(tokens, assertions, { not: "not ", anyValue: '"planted"', keyword: "assert" }),
};

function readTests(tokens: readonly Token[]): Outline {
  const outline: Outline = { cases: [], groups: [] };
  let decorators: number | undefined;
  for (let at = 0; at < tokens.length;) {
    const keyword = tokens[at]?.text === "async" ? at + 1 : at;
    const [first, name] = [tokens[keyword]?.text, tokens[keyword + 1]?.text ?? ""];
    const from = decorators ?? at;
    decorators = first === "@" ? from : undefined;
    const isCase = first === "def" && name.startsWith("test") && !toShape(tokens.slice(from, at)).includes("fixture");
    if (isCase || first === "class") {
      const to = findBlockEnd(tokens, at);
      const body = (findOutside(tokens, { from: at, to }, /^:$/) ?? to - 1) + 1;
      (isCase ? outline.cases : outline.groups).push({ name, from, to, body });
    }
    at = isCase ? findBlockEnd(tokens, at) : findLineEnd(tokens, at);
  }
  return outline;
}

function editsDocExample(edit: LineEdit): boolean {
  const { removed, added, patch } = edit;
  if (removed.length === 0 || !patch.includes(">>> ")) return false;
  const isPrompt = (line = ""): boolean => /^\s*>>> /.test(line);
  const inExample = isPrompt(removed[0]) || isPrompt(edit.readLineBefore());
  return inExample && ![...removed, ...added].some((line) => /"""|'''/.test(line));
}

function readAssertStatement(tokens: readonly Token[], from: number): LexedAssertion | undefined {
  if (tokens[from]?.text !== "assert") return undefined;
  const end = findLineEnd(tokens, from);
  const to = findOutside(tokens, { from, to: end }, /^,$/) ?? end;
  const bracketed = tokens[from + 1]?.text === "(" && skipToken(tokens, from + 1) === to ? 1 : 0;
  const sides = splitSides(tokens, { from: from + 1 + bracketed, to: to - bracketed }, /^==$/);
  return buildAssertion(tokens, { from, to }, isExact(tokens.slice(from, to)), sides);
}

function findDeadCode(tokens: readonly Token[], from: number): TokenSpan | undefined {
  const word = tokens[from]?.text;
  if (word === "return") return findCodeAfterReturn(tokens, from);
  if (word === "if" && isNeverTaken(tokens, from)) return { from, to: findBlockEnd(tokens, from) };
  if (word !== "try") return undefined;
  const to = findBlockEnd(tokens, from);
  return swallowsFailures(tokens.slice(to, findBlockEnd(tokens, to))) ? { from, to } : undefined;
}

function findCodeAfterReturn(tokens: readonly Token[], at: number): TokenSpan {
  const from = findLineEnd(tokens, at);
  let to = from;
  while ((tokens[to]?.indent ?? -1) >= (tokens[at]?.indent ?? Infinity)) to = findLineEnd(tokens, to);
  return { from, to };
}

function readImports(tokens: readonly Token[], from: number): Import[] {
  if (tokens[from]?.indent !== 0 || !/^(import|from)$/.test(tokens[from].text)) return [];
  const span = { from, to: findLineEnd(tokens, from) };
  const keyword = findOutside(tokens, span, /^import$/) ?? from;
  const moduleEnd = keyword > from ? keyword : (findOutside(tokens, span, /^as$/) ?? span.to);
  const module = joinTokens(tokens.slice(from + 1, moduleEnd));
  return [{ ...span, module, names: listImportedNames(tokens.slice(keyword, span.to)) }];
}

/** A decorated function, such as a fixture, gets its arguments from the runner. */
function listParameters(tokens: readonly Token[], helper: TokenSpan): string[] {
  const lineBefore = tokens.findLast(({ indent }, at) => at < helper.from && indent !== undefined);
  return lineBefore?.text === "@" ? [] : listBracketedParameters(tokens, helper);
}
