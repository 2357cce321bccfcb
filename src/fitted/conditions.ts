// Reads which exact values a condition asks for.
import { readOperation } from "../changed-source/shapes.js";
import { isCall, isName, readChain, unwrapValue } from "../languages/reader/calls.js";
import { readLiteral } from "../languages/reader/literals.js";
import type { Resolve } from "../languages/reader/values.js";
import { type SyntaxNode, findNodes, listNamed } from "../languages/syntax.js";
import type { Literal } from "../languages/test-file.js";
import { readConstant } from "./constants.js";

const MOST_ALTERNATIVES = 64;
const EQUAL = /^(===?|is)$/;
const UNEQUAL = /^(!==?|<>|is not)$/;
/** Calls that compare a value with another, or with the start or a part of it. */
const COMPARING =
  /^(\w*equals?|equalsIgnoreCase|EqualFold|eql?\??|is|starts?_?with\??|ends?_?with\??|Has(Prefix|Suffix)|test|(full)?match(es|\?)?)$/i;
/** Calls that look for a value in a collection, or for a text in another. */
const SEARCHING = /^(includes?\??|has|contains|member\?|in_array|str_contains)$/i;

/** The demand that one value is exactly some constant. */
export interface Demand {
  subject: SyntaxNode;
  literals: Literal[];
}

/**
 * Lists the ways in which a condition can come out as `outcome`. Each way is a list of demands that must all be met.
 * A part of the condition that asks for no exact value adds no demand.
 */
export function readAlternatives(condition: SyntaxNode, outcome: boolean, resolve: Resolve): Demand[][] {
  const node = unwrapValue(condition);
  const negated = /^(!|not)$/.test(node.children[0]?.text ?? "") ? node.children[1] : undefined;
  if (negated) return readAlternatives(negated, !outcome, resolve);
  if (isCall(node)) return outcome ? readCall(node, resolve) : [[]];
  const operation = readOperation(node);
  if (!operation) return [[]];
  const { left, operator, right } = operation;

  if (/^(&&|and|\|\||or)$/.test(operator)) {
    const needsBoth = /^(&&|and)$/.test(operator) === outcome;
    const pinned = needsBoth && outcome ? readNarrowRange(left, right) : undefined;
    if (pinned) return [[pinned]];
    const [first, second] = [readAlternatives(left, outcome, resolve), readAlternatives(right, outcome, resolve)];
    const ways = needsBoth ? first.flatMap((one) => second.map((other) => [...one, ...other])) : [...first, ...second];
    return ways.slice(0, MOST_ALTERNATIVES);
  }
  if ((outcome ? EQUAL : UNEQUAL).test(operator)) return [readEquality(left, right, resolve)];
  if (operator === (outcome ? "in" : "not in")) return readMembership(right, left, resolve);
  return outcome && /^<=?$/.test(operator) ? [readTolerance(left, right, resolve)] : [[]];
}

function readEquality(left: SyntaxNode, right: SyntaxNode, resolve: Resolve): Demand[] {
  // A variable that starts as a constant may have changed since, so a side that is written out counts first.
  const sides = isName(right) && !isName(left) ? [left, right] : [right, left];
  for (const side of sides) {
    const literals = readConstant(side, resolve);
    if (literals) return [{ subject: side === left ? right : left, literals }];
  }
  return [];
}

function readMembership(collection: SyntaxNode, subject: SyntaxNode, resolve: Resolve): Demand[][] {
  const items = listItems((isName(collection) && resolve(collection)) || collection);
  const constants = items.map((item) => readConstant(item, resolve));
  if (items.length > 1 && constants.every((literals) => literals !== undefined))
    return constants.map((literals) => [{ subject, literals }]);
  // The entries of a map are read as the rows of a table instead.
  return items.length === 0 ? [[]] : [readEquality(collection, subject, resolve)];
}

/** Lists the items of a list, looking through what wraps it, such as `new Set([1, 2])`. */
function listItems(collection: SyntaxNode): SyntaxNode[] {
  const node = unwrapValue(collection);
  if (/^(pair|keyed_element)$/.test(node.type)) return [];
  if (readLiteral(node) || isName(node)) return [node];
  const parts = isCall(node) ? (readChain(node).at(-1)?.args ?? []) : listNamed(node);
  const items = parts.filter(({ field }) => field !== "type");
  if (items.some(({ type }) => /^(pair|keyed_element)$/.test(type))) return [];
  return items.length === 1 && items[0] ? listItems(items[0]) : items;
}

function readCall(call: SyntaxNode, resolve: Resolve): Demand[][] {
  const chain = readChain(call);
  const { name = "", args = [] } = chain.at(-1) ?? {};
  const operands = args.length === 1 ? [chain.at(-2)?.node, args[0]] : args;
  const [first, second] = operands;
  if (!first || !second) return [[]];
  if (name === "in_array") return readMembership(second, first, resolve);
  if (SEARCHING.test(name) && !readConstant(second, resolve)) return readMembership(first, second, resolve);
  return SEARCHING.test(name) || COMPARING.test(name) ? [readEquality(first, second, resolve)] : [[]];
}

/** Reads `a > 2 && a < 4` as a demand for 3. */
function readNarrowRange(lower: SyntaxNode, upper: SyntaxNode): Demand | undefined {
  const above = readOperation(/^(&&|and)$/.test(readOperation(lower)?.operator ?? "") ? getRight(lower) : lower);
  const below = readOperation(upper);
  if (!above?.operator.match(/^>=?$/) || !below?.operator.match(/^<=?$/)) return undefined;
  const [from, to] = [readLiteral(above.right), readLiteral(below.right)];
  if (above.left.text !== below.left.text || from?.kind !== "number" || to?.kind !== "number") return undefined;
  const first = Number(from.value) + Number(above.operator === ">");
  const last = Number(to.value) - Number(below.operator === "<");
  return first === last ? { subject: above.left, literals: [{ ...from, value: String(first) }] } : undefined;
}

const getRight = (node: SyntaxNode): SyntaxNode => readOperation(node)?.right ?? node;

/** Reads `abs(a - 2.5) < 0.001` as a demand for 2.5. */
function readTolerance(distance: SyntaxNode, limit: SyntaxNode, resolve: Resolve): Demand[] {
  const isAbsolute = isCall(distance) && /^f?abs$/i.test(readChain(distance).at(-1)?.name ?? "");
  if (!isAbsolute || Number(readConstant(limit, resolve)?.[0]?.value) >= 1) return [];
  const [difference] = findNodes(distance, (node) => readOperation(node)?.operator === "-");
  const operation = difference && readOperation(difference);
  return operation ? readEquality(operation.left, operation.right, resolve) : [];
}
