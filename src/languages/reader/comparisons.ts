// Tells what an assertion compares and how, from its operators or from the words of its name.
import { type SyntaxNode, findNodes, getChild, listNamed } from "../syntax.js";
import type { AssertionKind } from "../test-file.js";
import { isCall, readChain, unwrapValue } from "./calls.js";
import { listLiterals, readLiteral } from "./literals.js";

export interface Comparison {
  kind: AssertionKind;
  /** The checked value. */
  actual: SyntaxNode[];
  expected: SyntaxNode[];
  /** The expected value, if the assertion's name gives it, as in `assertNull`. */
  implied?: "true" | "false" | "null";
  /** Either side may be the expected value, so the reader must tell which one is. */
  symmetric?: boolean;
  tolerance?: number;
  condition?: SyntaxNode;
}

const OPERATORS: Record<string, [AssertionKind, negated: AssertionKind]> = {
  "==": ["equal", "vague"],
  "===": ["equal", "vague"],
  is: ["equal", "vague"],
  "!=": ["vague", "equal"],
  "!==": ["vague", "equal"],
  "is not": ["vague", "equal"],
  "<": ["below", "above"],
  "<=": ["below", "above"],
  ">": ["above", "below"],
  ">=": ["above", "below"],
  in: ["partial", "vague"],
  "not in": ["vague", "partial"],
  instanceof: ["type", "vague"],
};

/** The first pattern that matches the words of an assertion's name gives its kind. */
const MATCHERS: [RegExp, AssertionKind, Comparison["implied"]?][] = [
  [/\b(no error|does not (throw|reject)|if error)\b/, "other"],
  [/\b(throw|throws|thrown|raise|raises|rejects|panics|exception|error|warns)\b/, "throws"],
  [/\b(false|falsy|falsey|not ok)$|^refute$/, "truth", "false"],
  [/\b(true|truthy|ok)$|^assert$/, "truth", "true"],
  [/\b(null|nil|none|undefined)$/, "equal", "null"],
  [/\b(defined|exists?)$/, "vague"],
  [/\bsnapshot$/, "equal"],
  [/\b(less|below|lt|lte|most)\b/, "below"],
  [/\b(greater|above|gt|gte|least)\b/, "above"],
  [/\b(close to|almost|approximately|delta)\b/, "equal"],
  [/\b(instance|instanceof|kind of|type of)\b|\b(be|is) an?$/, "type"],
  [/\b(contains?|includes?|match|matches|regexp?|in|like|(starts?|ends?) with|has (prefix|suffix))\b/, "partial"],
  [/\b(equals?|eq|eql|same|is|be)( to)?$/, "equal"],
];

/** Turns `assertNotEqual` into "assert not equal". */
export function splitWords(name: string): string {
  return name
    .replace(/([a-z])([A-Z])/g, "$1 $2")
    .replace(/[\W_]+/g, " ")
    .trim()
    .toLowerCase();
}

export function isMatcher(words: string): boolean {
  return MATCHERS.some(([pattern]) => pattern.test(words));
}

/** Reads an assertion from the words of its name and its arguments, of which the first is the checked value. */
export function readMatcher(words: string, args: readonly SyntaxNode[]): Comparison[] {
  const [, kind = "other", implied] = MATCHERS.find(([pattern]) => pattern.test(words)) ?? [];
  const negated = /\b(not|ne|refute|never)\b/.test(words.replace(/not ok$|^refute$/, ""));
  const [first, second, third] = args;
  if (kind === "truth" && first) return readCondition(first, negated !== (implied === "false"));
  const actual = args.slice(0, 1);
  if (negated) return [{ kind: "vague", actual, expected: implied ? [] : args.slice(1, 2) }];
  if (implied) return [{ kind, actual, expected: [], implied }];
  if (kind === "other" || kind === "throws") return [{ kind, actual, expected: args.slice(1) }];
  const limit = third && Number(listLiterals(third)[0]?.value);
  const countsDigits = /close to|almost/.test(words) && Number.isInteger(limit) && !third?.text.startsWith("delta");
  const tolerance = countsDigits ? 10 ** -Number(limit) : limit || undefined;
  return [readApproximation({ kind, actual, expected: second ? [second] : [], tolerance, symmetric: true })];
}

/** Reads the matchers of RSpec that are not named by words alone: `be > 0` and `be_within(0.1).of(5)`. */
export function readBound(subject: SyntaxNode, matcher: SyntaxNode, negated: boolean): Comparison | undefined {
  const [left, right] = listNamed(matcher);
  const kind = left?.text === "be" && OPERATORS[getChild(matcher, "operator")?.text ?? ""]?.[Number(negated)];
  if (kind && right) return { kind, actual: [subject], expected: [right] };
  const [within, of] = readChain(matcher);
  if (negated || within?.name !== "be_within" || !of?.args) return undefined;
  const [limit] = within.args?.flatMap(listLiterals) ?? [];
  return { kind: "equal", actual: [subject], expected: of.args, tolerance: limit && Number(limit.value) };
}

/** Reads a condition that must hold, or that must not if `negated`. Conditions that all must hold are read one by one. */
export function readCondition(value: SyntaxNode, negated: boolean): Comparison[] {
  const node = unwrapValue(value);
  const [left, right] = listNamed(node);
  const operator = node.children.flatMap(({ named, text }) => (named ? [] : text)).join(" ");
  if (left && !right && /^(!|not)$/.test(operator)) return readCondition(left, !negated);
  if (left && right && /^(&&|and|\|\||or)$/.test(operator)) {
    const parts = [...readCondition(left, negated), ...readCondition(right, negated)];
    if (/^(&&|and)$/.test(operator) !== negated) return parts;
    // One part that is constant decides the whole, as in `a == 1 || true`.
    if ([left, right].some(readLiteral)) return [];
    const expected = parts.flatMap((part) => part.expected);
    return [{ kind: "vague", actual: parts.flatMap((part) => part.actual), expected, condition: node }];
  }
  const kind = OPERATORS[operator]?.[Number(negated)];
  if (kind && left && right) {
    const sides = { actual: [left], expected: [right], condition: node, symmetric: true };
    return [readApproximation({ kind, ...sides })];
  }
  const { name = "", args = [] } = (isCall(node) && readChain(node).at(-1)) || {};
  if (!negated && /^(Deep)?Equal$|^isDeepStrictEqual$/.test(name) && args.length === 2) {
    return [{ kind: "equal", actual: args.slice(0, 1), expected: args.slice(1), condition: node, symmetric: true }];
  }
  return [{ kind: "truth", actual: [node], expected: [], implied: negated ? "false" : "true", condition: node }];
}

/** Reads `approx(0.5, abs=0.1)` and `abs(a - 0.5) < 0.1` as the value 0.5 with a tolerance. */
function readApproximation(comparison: Comparison): Comparison {
  const [actual, expected] = [comparison.actual[0], comparison.expected[0]];
  if (!actual || !expected) return comparison;
  const approx = readChain(expected).at(-1);
  if (approx?.name === "approx" && approx.args) {
    const [limit] = approx.args.slice(1).flatMap(listLiterals);
    return { ...comparison, expected: approx.args.slice(0, 1), tolerance: limit && Number(limit.value) };
  }
  const isDistance = comparison.kind === "below" && /^f?abs$/i.test(readChain(actual).at(-1)?.name ?? "");
  const [difference] = isDistance ? findNodes(actual, (node) => getChild(node, "operator")?.text === "-") : [];
  const sides = listNamed(difference);
  const limit = readLiteral(expected);
  if (sides.length !== 2 || !limit) return comparison;
  return {
    ...comparison,
    kind: "equal",
    actual: sides.slice(0, 1),
    expected: sides.slice(1),
    tolerance: Number(limit.value),
  };
}
