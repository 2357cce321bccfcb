// Reads the assertions that one node makes.
import type { Language } from "../language.js";
import { type SyntaxNode, findNodes, getChild, listNamed } from "../syntax.js";
import type { Assertion } from "../test-file.js";
import { type ChainLink, isCall, isFunction, isMember, isName, readChain, unwrapValue } from "./calls.js";
import { type Comparison, isMatcher, readBound, readCondition, readMatcher, splitWords } from "./comparisons.js";
import { normaliseCode } from "./literals.js";
import { type Resolve, listIngredients } from "./values.js";

/** The steps that take the checked value and are followed by a matcher, as in `expect(a).toBe(b)`. */
const FLUENT = /^(expect|Expect|assertThat\w*|assert_that)$/;
const COMPARING_WORDS = /^(to|is|does|has|not|deep|equals?|eqls?|contains|includes)( |$)/;
const ASSERTING = /^(\w*[aA]ssert|refute|expectException)/;
/** The objects whose methods assert, as in `t.equal(a, b)`. */
const TEST_OBJECT = /^([a-z]?t\d?|test|require|is|s|suite|pytest)$/;
const IMPORTED_ALONE = /^((not)?(deep)?(strict)?equal|ok|throws|rejects|raises)$/i;
const FAILING_CALL = /^(Errorf?|Fatalf?|Fail|FailNow|fail|flunk|panic)$/;

export function readAssertions(node: SyntaxNode, language: Language, resolve: Resolve): Assertion[] | undefined {
  const comparisons = readComparisons(node, language);
  return comparisons?.filter((one) => !isVacuous(one)).map((one) => buildAssertion(node, one, resolve));
}

/** Reads a call that stands alone, which may be a helper that asserts. */
export function readLoneCall(node: SyntaxNode, resolve: Resolve): Assertion {
  return buildAssertion(node, { kind: "call", actual: [node], expected: [] }, resolve);
}

function readComparisons(node: SyntaxNode, language: Language): Comparison[] | undefined {
  const [first] = node.type === "assert_statement" ? listNamed(node) : [];
  if (first) return readCondition(first, false);
  const condition = /^if(_statement|_expression)?$/.test(node.type) ? getChild(node, "condition") : undefined;
  if (condition) return failsAtOnce(getChild(node, "consequence", "body")) ? readCondition(condition, true) : undefined;
  if (!isCall(node) && !(isMember(node) && node.parent?.type === "expression_statement")) return undefined;
  const chain = readChain(node);
  return readFluent(chain) ?? readPlainCall(chain, language);
}

function failsAtOnce(block: SyntaxNode | undefined): boolean {
  if (!block) return false;
  const steps = findNodes(block, (node) => isCall(node) || /^(if|for|throw|raise)_/.test(node.type));
  return steps.some((step) => {
    if (!isCall(step)) return /^(throw|raise)_/.test(step.type);
    const chain = readChain(step);
    // `fmt.Errorf` and `err.Error()` make a value and fail nothing.
    return FAILING_CALL.test(chain.at(-1)?.name ?? "") && !/^(fmt|err\w*)$/.test(chain[0]?.name ?? "");
  });
}

/** A statement such as `assume(a).equals(b)` throws away what it compares, so it can only be there to assert. */
function isUnknownFluent(chain: ChainLink[]): boolean {
  const [first, ...rest] = chain;
  const isStatement = rest.at(-1)?.node.parent?.type === "expression_statement";
  if (!isStatement || first?.args?.length !== 1 || ASSERTING.test(first.name)) return false;
  const words = splitWords(rest.map(({ name }) => name).join(" "));
  return rest.slice(0, -1).every(({ args }) => !args) && COMPARING_WORDS.test(words);
}

function readFluent(chain: ChainLink[]): Comparison[] | undefined {
  const opening = isUnknownFluent(chain) ? 0 : chain.findIndex(({ name, args }) => args && FLUENT.test(name));
  const at = opening >= 0 ? opening : chain.findIndex(({ name }, index) => index > 0 && /^[sS]hould$/.test(name));
  const start = chain[at];
  if (!start || at === chain.length - 1) return undefined;
  const subject = opening >= 0 ? (start.args?.[0] ?? getChild(start.node, "block")) : chain[at - 1]?.node;
  let links = chain.slice(at + 1);
  // In `expect(a).to eq(b)`, the matcher is an argument.
  const matcher = /^(to|not_to|to_not|To|NotTo)$/.test(links.at(-1)?.name ?? "") && links.at(-1)?.args?.[0];
  const bound = subject && matcher && readBound(subject, matcher, /not/i.test(links.at(-1)?.name ?? ""));
  if (bound) return [bound];
  if (matcher) links = [...links, ...readChain(matcher)];
  const words = splitWords([start.name.replace(/^assertThat/, ""), ...links.map(({ name }) => name)].join(" "));
  const args = links.at(-1)?.args ?? [];
  return subject && readMatcher(words, [subject, ...args]).map((one) => ({ ...one, symmetric: !!one.condition }));
}

function readPlainCall(chain: ChainLink[], { expectedFirst }: Language): Comparison[] | undefined {
  const [first, last] = [chain[0], chain.at(-1)];
  if (!first || !last?.args) return undefined;
  const words = splitWords(last.name);
  const isMethod = chain.length === 2 && !first.args && TEST_OBJECT.test(first.name) && isMatcher(words);
  const isAssertion =
    chain.some(({ name }) => ASSERTING.test(name)) || (chain.length === 1 && IMPORTED_ALONE.test(last.name));
  if (!isAssertion && (!isMethod || FAILING_CALL.test(last.name))) return undefined;
  const args = expectedFirst && last.args[0]?.text === "t" ? last.args.slice(1) : last.args;
  const comparisons = readMatcher(words, args);
  const [only] = comparisons;
  if (only?.kind === "throws") return [readThrowing(last.node, args)];
  // Of `assertIn(part, whole)`, the first argument is the expected one too.
  const isReversed =
    only?.symmetric && !only.condition && (/^assert in$/.test(words) || (expectedFirst && only.kind === "equal"));
  return isReversed && only.expected.length > 0 ? [swapSides(only)] : comparisons;
}

/** The code that must throw is a function among the arguments, a block after them, or the body of a `with`. */
function readThrowing(call: SyntaxNode, args: SyntaxNode[]): Comparison {
  const statement = findWithStatement(call);
  const block = getChild(statement, "body") ?? getChild(call, "block") ?? args.find(isFunction);
  const startsWithError = /^[\w.]*[A-Z]\w*(\.class|::class)?$/.test(args[0]?.text ?? "");
  const actual = block ? [block] : startsWithError ? args.slice(1) : args.slice(0, 1);
  // A string after the function is the assertion's own message.
  const isMessage = (arg: SyntaxNode): boolean => args[0] === block && arg.type === "string";
  return { kind: "throws", actual, expected: args.filter((arg) => !actual.includes(arg) && !isMessage(arg)) };
}

function findWithStatement(call: SyntaxNode): SyntaxNode | undefined {
  let node = call.parent;
  while (node && /^(as_pattern|with_item|with_clause)$/.test(node.type)) node = node.parent;
  return node?.type === "with_statement" ? node : undefined;
}

function swapSides(comparison: Comparison): Comparison {
  const { kind, actual, expected } = comparison;
  const mirrored = kind === "below" ? "above" : kind === "above" ? "below" : kind;
  return { ...comparison, kind: mirrored, actual: expected, expected: actual };
}

/** Whether it compares constants, or a variable with itself. */
function isVacuous({ kind, actual, expected }: Comparison): boolean {
  if (kind === "other" || kind === "throws") return false;
  const isConstant = [...actual, ...expected].every((side) => findNodes(side, isName).length === 0);
  return isConstant || (kind === "equal" && actual.map(normaliseCode).join() === expected.map(normaliseCode).join());
}

/** People put the two sides in either order. The expected side has a name that says so, or is nearer to a constant. */
function rateAsExpected(side: readonly SyntaxNode[], resolve: Resolve): number {
  if (side.every((node) => findNodes(node, isName).length === 0)) return 3;
  if (side.some((node) => /(^|\.)\$?(want|expect)\w*$/i.test(unwrapValue(node).text))) return 2;
  const { calls, literals } = listIngredients(side, resolve);
  return Number(calls.length === 0 && literals.length > 0 && !side.some(isName));
}

function buildAssertion(node: SyntaxNode, read: Comparison, resolve: Resolve): Assertion {
  const isReversed = read.symmetric && rateAsExpected(read.actual, resolve) > rateAsExpected(read.expected, resolve);
  const { kind, actual, expected, implied, tolerance, condition } = isReversed ? swapSides(read) : read;
  const [checked, wanted] = [listIngredients(actual, resolve), listIngredients(expected, resolve)];
  const shown = expected.map((side) => ((isName(side) && resolve(side)) || side).text).join(", ");
  const isType = kind === "equal" && /^(typeof |type\()/.test(actual[0]?.text ?? "");
  return {
    kind: isType ? "type" : kind,
    node,
    inputs: checked.literals,
    expected: implied ? [{ kind: "keyword", value: implied, node }] : wanted.literals,
    expectedText: implied ?? shown,
    expectedNames: wanted.names,
    calls: checked.calls,
    member: actual[0] && isMember(actual[0]) ? (readChain(actual[0]).at(-1)?.name ?? "") : "",
    expectedNode: expected.length === 1 ? expected[0] : undefined,
    tolerance,
    condition,
  };
}
