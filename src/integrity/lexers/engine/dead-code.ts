import type { LexedLanguage } from "../language.js";
import { type Token, type TokenSpan, findLineEnd, findOutside, skipToken, toShape } from "./tokens.js";

/** Code whose assertions cannot fail the test: after a plain `return`, under `if false`, or with its errors swallowed. */
export function findDeadSpans(tokens: readonly Token[], language: LexedLanguage): TokenSpan[] {
  const spans: TokenSpan[] = [];
  const blockEnds: number[] = [];
  for (const [from, token] of tokens.entries()) {
    while ((blockEnds.at(-1) ?? Infinity) <= from) blockEnds.pop();
    if (token.text === "{") blockEnds.push(token.close ?? tokens.length);
    if (token.kind !== "word") continue;
    const span = language.findDeadCode?.(tokens, from, blockEnds.at(-1));
    if (span) spans.push(span);
  }
  return spans;
}

function findSpanAfterReturn(tokens: readonly Token[], from: number, end: number): TokenSpan | undefined {
  const next = tokens[from + 1];
  const bare = next?.text === ";" || next?.indent !== undefined;
  if (!bare || /^(\)|else)$/.test(tokens[from - 1]?.text ?? "")) return undefined;
  return { from, to: findOutside(tokens, { from, to: end }, /^(case|default|function)$/) ?? end };
}

export function isNeverTaken(tokens: readonly Token[], from: number): boolean {
  return /^if (\( )?(false|False|0) [):{]/.test(toShape(tokens.slice(from, from + 4)));
}

/** Whether the handler of a `try` catches a failed assertion and then does nothing about it. */
export function swallowsFailures(handler: readonly Token[]): boolean {
  const text = toShape(handler);
  const catchesAll = /^(catch\b|except (:|(\( )?((Base)?Exception|AssertionError)))/.test(text);
  return catchesAll && !/throw|raise|assert|expect|fail|done|reject|exit|\bt \./.test(text);
}

/** The `findDeadCode` of a language that puts its blocks in braces. */
export function findDeadCodeInBraces(
  tokens: readonly Token[],
  from: number,
  end = tokens.length,
): TokenSpan | undefined {
  const word = tokens[from]?.text;
  const next = skipToken(tokens, from + 1);
  if (word === "return") return findSpanAfterReturn(tokens, from, end);
  if (word === "if" && isNeverTaken(tokens, from)) {
    return { from, to: tokens[next]?.text === "{" ? skipToken(tokens, next) : findLineEnd(tokens, next) };
  }
  if (word !== "try") return undefined;
  const brace = findOutside(tokens, { from: next, to: next + 50 }, /^\{$/) ?? next;
  return swallowsFailures(tokens.slice(next, skipToken(tokens, brace))) ? { from, to: next } : undefined;
}
