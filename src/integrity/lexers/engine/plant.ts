// The parts from which a language builds the edits that make a test fail.
import type { Case } from "../language.js";
import type { LexedAssertion, LexedSourceEdit } from "./parts.js";
import { type Token, type TokenSpan, isLiteral, splitArguments, toShape } from "./tokens.js";

export function hasBracedBody({ suite, body, loose }: Case): boolean {
  return !loose && suite.tokens[body - 1]?.text === "{";
}

/**
 * Puts a statement at the start of a test's body or, in a plain script, before its first top-level assertion.
 * `separator` follows the statement when the body does not start on a line of its own.
 */
export function insertStatement(
  { suite, body, loose, assertions }: Case,
  statement: string,
  separator = " ",
): LexedSourceEdit[] {
  const { tokens, source } = suite;
  const first = loose ? assertions.map(({ from }) => tokens[from]).find((token) => token?.indent === 0) : tokens[body];
  if (!first) return [];
  const { start, indent } = first;
  const after = indent === undefined ? separator : `\n${source.slice(start - indent, start)}`;
  return [{ start, end: start, text: statement + after }];
}

export function alterLiteral({ kind, text, start, end }: Token): LexedSourceEdit[] {
  if (kind === "string") return [{ start: end - 1, end: end - 1, text: "zz" }];
  const digits = /^\d+(?![\dxob_])/.exec(text)?.[0];
  return digits === undefined ? [] : [{ start, end: start + digits.length, text: `${BigInt(digits) * 2n + 7n}` }];
}

export interface WrongValueStyle {
  /** The operator that negates a condition, with its space if it needs one. */
  not: string;
  /** An expression that may replace any expected value. Without one, the value keeps its type. */
  anyValue?: string;
  /** The keyword of an assertion that is a statement and not a call. */
  keyword?: string;
}

/** Makes an equality expect another value, and any other assertion the opposite of its condition. */
export function alterAssertions(
  tokens: readonly Token[],
  assertions: readonly LexedAssertion[],
  style: WrongValueStyle,
): LexedSourceEdit[] {
  return assertions.flatMap((one) =>
    one.sides ? alterExpectedValue(tokens, one, one.sides, style) : negateCondition(tokens, one, style),
  );
}

function alterExpectedValue(
  tokens: readonly Token[],
  { from }: LexedAssertion,
  sides: [TokenSpan, TokenSpan],
  { anyValue }: WrongValueStyle,
): LexedSourceEdit[] {
  const [left = [], right = []] = sides.map((side) => tokens.slice(side.from, side.to));
  const expected = left.every(isLiteral) ? left : right;
  const [first, last] = [expected[0], expected.at(-1)];
  if (!first || !last) return [];
  if (expected.length === 1 && first.kind === "number") return alterLiteral(first);
  if (anyValue !== undefined) return [{ start: first.start, end: last.end, text: anyValue }];
  // The value must keep its type. Where it is not spelled out, the comparison is turned round.
  const computed = /\b(?!new\b|from\b|to_\w+|into\b)[a-z]\w* \(/.test(toShape(expected));
  const literals = computed ? [] : expected.filter(isLiteral).flatMap(alterLiteral);
  const operator = [tokens[sides[0].to], tokens[from]].find((token) => /^([=!]=|assert_eq)$/.test(token?.text ?? ""));
  const opposite = { "==": "!=", "!=": "==", assert_eq: "assert_ne" }[operator?.text ?? ""];
  return literals.length > 0 || !operator || !opposite ? literals : [{ ...operator, text: opposite }];
}

function negateCondition(
  tokens: readonly Token[],
  { from, to, tokens: own }: LexedAssertion,
  { not, keyword }: WrongValueStyle,
): LexedSourceEdit[] {
  const call = /^((assert|t|self) \. )?(assert|ok|assertTrue)( !)? \(/.exec(toShape(own))?.[0];
  const bare = keyword !== undefined && own[0]?.text === keyword ? { from: from + 1, to } : undefined;
  const operand =
    bare ?? (call === undefined ? undefined : splitArguments(tokens, from + call.split(" ").length - 1)[0]);
  const [first, last] = [tokens[operand?.from ?? -1], tokens[(operand?.to ?? 0) - 1]];
  if (!first || !last) return [];
  return [
    { start: first.start, end: first.start, text: `${not}(` },
    { start: last.end, end: last.end, text: ")" },
  ];
}
