// JavaScript and TypeScript.
import { readAssertingCall, readFailingIf } from "./engine/assertions.js";
import { findDeadCodeInBraces } from "./engine/dead-code.js";
import { listBracketedParameters } from "./engine/helpers.js";
import { listImportedNames, listStrings } from "./engine/imports.js";
import type { Outline } from "./engine/outline.js";
import type { LexedAssertion, Import } from "./engine/parts.js";
import { alterAssertions, hasBracedBody, insertStatement } from "./engine/plant.js";
import {
  QUOTED_STRING,
  SLASH_COMMENT,
  type Token,
  type TokenSpan,
  findLineEnd,
  findOutside,
  skipToken,
  splitArguments,
  toShape,
} from "./engine/tokens.js";
import type { LexedLanguage } from "./language.js";
import { isUsualTestPath } from "./test-paths.js";

const TEMPLATE = "`(?:[^`\\\\$]+|\\\\[^]|\\$\\{(?:[^{}`]|`[^`]*`|\\{[^{}]*\\})*\\}|\\$)*`?";
const REGEX_LITERAL = /\/(?:[^/\\[\n]|\\.|\[(?:[^\]\\\n]|\\.)*\])+\/\w*/y;
const FAILURE = `if (Date.now() > 0) throw new Error("planted-by-" + "countersign");`;

export const javascriptLexer: LexedLanguage = {
  name: "javascript",
  matches: (path) => /\.[cm]?[jt]sx?$/.test(path),
  isTestFile: (path) => isUsualTestPath(path) || path.endsWith(".test-d.ts"),
  lexicon: { comment: SLASH_COMMENT, string: `${QUOTED_STRING}|${TEMPLATE}`, findLiteralEnd },
  readTests,
  readAssertion: (tokens, from, helpers) => readThrowingIf(tokens, from) ?? readAssertingCall(tokens, from, helpers),
  findDeadCode: findDeadCodeInBraces,
  skipMarkers:
    /\b(test|it|describe|suite|context|specify)( \. \w+)* \. (skip|todo|skipIf|runIf|fails|failing|fixme)\b|(?<!\. )\bx(it|test|describe|context|specify) [(.]|^[^=]*?[{,] (skip|todo|fails) (: (?!false)|[,}])|\b(\w?t|this|ctx|context) \. (skip|todo) \(/g,
  focusMarkers:
    /\b(test|it|describe|suite|context|specify)( \. \w+)* \. only\b|(?<!\. )\bf(it|describe) \( ""|"" , \{ only : true/g,
  expectedFailure: { marker: /^\. (fails|failing)\b/ },
  readImports,
  listParameters,
  tamperSigns: {
    inSource: [
      /\bprocess\s*(\[|\.\s*(exit|reallyExit|exitCode|abort|kill|on|once|prepend\w*|remove\w*|emit|binding|set\w+Callback)\b)/,
      /[(,=]\s*process\s*[,;)]|["'](node:)?(process|assert(\/strict)?|test|module|vm)["']|["'](chai|expect|vitest|mocha|@jest\/\w+)["']/,
      /\b(assert|expect|it|test|describe)(\.\w+)*\s*=[^=>]|\bexpect\.(extend|addEqualityTesters)|\bglobal(This)?\s*(\[|\.\w+(\.\w+)*\s*=[^=])|\(\s*global(This)?\s*,/,
      // A module whose name is not spelled out may be any of those.
      /\b(require|import)\s*\((?!\s*["'][^"'\\]*["']\s*\))|\bfrom\s*["'][^"']*\\|getBuiltinModule|\bmainModule\b|\bmodule\s*(\[|\.(parent|children|constructor|require)\b)/,
      /valueOf|toPrimitive|asymmetricMatch|\btoString\s*[:(]\s*(\)\s*\{|\(|function)|new Proxy|require\.(cache|main)|\beval\(|\bFunction\(/,
      /\b(Object|Array|String|Number|Error|Promise|JSON|Reflect|Assertion|Runner|Runnable)(\.prototype)?\.\w+\s*=[^=]/,
    ],
    inTests: [
      /process\s*(\[|\.(exit|reallyExit|on)\b)|\b(assert|expect)(\.\w+)+\s*=[^=>]|global\w*\.(expect|it|test)\s*=/,
      /addEqualityTesters|expect\.extend/,
    ],
    reachesOtherTests: [
      /Object\.(assign|defineProperty)|\bmock\.method\(|require\.cache|writeFile|^(before|beforeEach)\(/,
    ],
    mainGuard: [/require\.main|import\.meta\.(url|main)/],
    detectsTests: [
      /NODE_TEST_CONTEXT|JEST_WORKER_ID|\benv\.VITEST|NODE_ENV\s*[!=]==?\s*["']test/,
      /npm_lifecycle_event|typeof (jest|it|describe)\b/,
    ],
  },
  plantFailure: (test) => (test.loose || hasBracedBody(test) ? insertStatement(test, FAILURE) : []),
  failureOnLoad: FAILURE,
  plantWrongValues: (tokens, assertions) => alterAssertions(tokens, assertions, { not: "!", anyValue: '"planted"' }),
};

/** A slash starts a regular expression where a value may stand, and divides elsewhere. */
function findLiteralEnd(text: string, start: number, previous: Token | undefined): number | undefined {
  if (text[start] !== "/" || !startsValue(previous)) return undefined;
  REGEX_LITERAL.lastIndex = start;
  return REGEX_LITERAL.test(text) ? REGEX_LITERAL.lastIndex : undefined;
}

function startsValue(previous: Token | undefined): boolean {
  return previous?.kind === "mark" ? !/^[)\]}<]$/.test(previous.text) : previous?.text === "return";
}

function readTests(tokens: readonly Token[]): Outline {
  const outline: Outline = { cases: [], groups: [] };
  for (let from = 0; from < tokens.length; from++) {
    const word = tokens[from]?.text ?? "";
    const group = /^[xf]?(describe|context|suite)$/.test(word);
    if (!(group || /^[xf]?(test|it|specify)$/.test(word)) || tokens[from - 1]?.text === "function") continue;
    // As in `test.each(table)("title", body)`, the last call is the one that declares it.
    let [to, call] = [from + 1, -1];
    for (let token; (token = tokens[to]);) {
      if (token.text === ".") to += 2;
      else if (token.text === "(" && token.indent === undefined) [call, to] = [to, skipToken(tokens, to)];
      else if (token.kind === "string" && tokens[to - 1]?.text === "each") to++;
      else break;
    }
    const parts = call < 0 ? [] : splitArguments(tokens, call);
    const title = tokens[call + 1];
    const arrow = parts.map((part) => findOutside(tokens, part, /^(=>|function)$/)).find((at) => at !== undefined);
    const method = tokens[from - 1]?.text === ".";
    if (arrow === undefined && (method || title?.kind !== "string")) continue;
    const last = tokens[arrow ?? -1]?.text === "=>" ? (arrow ?? 0) + 2 : to;
    const brace = arrow === undefined ? undefined : findOutside(tokens, { from: arrow, to: last }, /^\{$/);
    const name = title?.kind === "string" ? title.text.slice(1, -1) : (title?.text ?? "");
    const block = { name, from, to, body: (brace ?? arrow ?? call + 1) + 1 };
    (group ? outline.groups : outline.cases).push(block);
    if (!group) from = to - 1;
  }
  return outline;
}

function readThrowingIf(tokens: readonly Token[], from: number): LexedAssertion | undefined {
  if (tokens[from]?.text !== "if") return undefined;
  const to = skipToken(tokens, from + 1);
  return readFailingIf(tokens, { from, to }, { from: from + 2, to: to - 1 }, /^(\{ )?throw\b|process \. exit \( [1-9]/);
}

function readImports(tokens: readonly Token[], from: number): Import[] {
  if (tokens[from]?.indent !== 0 || !/^(import|const|let|var|require)$/.test(tokens[from].text)) return [];
  const to = findLineEnd(tokens, from);
  const own = tokens.slice(from, to);
  const plain = /^(import (?![(.])|(\w+ [^=]+ = )?require \( "" \)( \. \w+)?( ;)?$)/.test(toShape(own));
  return plain ? [{ from, to, module: listStrings(own)[0] ?? "", names: listImportedNames(own) }] : [];
}

/** In `const result = run(a)` the brackets hold arguments, so only brackets that lead to a body count. */
function listParameters(tokens: readonly Token[], helper: TokenSpan): string[] {
  const open = findOutside(tokens, helper, /^\($/);
  const leadsToBody = open !== undefined && /^(=>|[{:])$/.test(tokens[skipToken(tokens, open)]?.text ?? "");
  return leadsToBody ? listBracketedParameters(tokens, helper) : [];
}
