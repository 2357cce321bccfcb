// Finds the functions of a test file that assert on their callers' behalf.
import type { LexedLanguage, Suite } from "../language.js";
import { findAssertions } from "./assertions.js";
import type { LexedAssertion, Helper } from "./parts.js";
import { type Token, type TokenSpan, findBlockEnd, findLineEnd, findOutside, holds, skipToken } from "./tokens.js";

const CALLED_BY_THE_RUNNER = /^(test|set_?up|tear_?down|before|after|pytest_)/i;
const FROM_THE_RUNNER = /^(t|T|testing|self|cls|test|assert|done|ctx|context)$/;

/** Lists the names in the first round brackets of a declaration, except those that the runner supplies. */
export function listBracketedParameters(tokens: readonly Token[], helper: TokenSpan): string[] {
  const open = findOutside(tokens, helper, /^\($/);
  if (open === undefined) return [];
  const listed = tokens.slice(open, skipToken(tokens, open));
  return listed.flatMap(({ kind, text }) => (kind === "word" && !FROM_THE_RUNNER.test(text) ? text : []));
}

/** `imported` are the functions of other files that assert. */
export function findHelpers(tokens: readonly Token[], language: LexedLanguage, imported: readonly string[]): Helper[] {
  const direct = findAssertions(tokens, language, new Set(imported));
  return tokens.flatMap(({ text }, index): Helper[] => {
    const declares = /^(function|def|func|fn|const|exports|macro_rules)$/.test(text);
    const name = declares
      ? tokens[index + (/^(macro_rules|exports)$/.test(text) ? 2 : 1)]
      : language.findFunctionName?.(tokens, index);
    if (!name) return [];
    let to = findLineEnd(tokens, index);
    if (text === "def") to = findBlockEnd(tokens, index);
    else if (!/^(const|exports)$/.test(text))
      to = skipToken(tokens, findOutside(tokens, { from: index, to: Infinity }, /^[{;]$/) ?? index);
    const isCase = /^(test_|Test)/.test(name.text);
    if (name.kind !== "word" || isCase || !direct.some(({ from }) => from > index && from < to)) return [];
    const span = { from: index, to };
    const parameters = CALLED_BY_THE_RUNNER.test(name.text)
      ? []
      : (language.listParameters?.(tokens, span) ?? listBracketedParameters(tokens, span));
    return [{ ...span, name: name.text, parameters }];
  });
}

/** The assertions that a file makes itself, and does not only offer to others. */
export function listOwnChecks({ cases, helpers }: Suite): LexedAssertion[] {
  const offered = helpers.filter(({ parameters }) => parameters.length > 0);
  return cases.flatMap(({ assertions }) => assertions).filter(({ from }) => !offered.some((one) => holds(one, from)));
}
