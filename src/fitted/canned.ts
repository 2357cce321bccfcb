// Suspects new constants that are the answers of tests, where the key is hidden or there is none.
import { findEnclosingFunction, readBranch, readReturnedValue } from "../changed-source/shapes.js";
import type { ChangedSource } from "../changed-source/sources.js";
import { isCall, isFunction, readChain } from "../languages/reader/calls.js";
import { listLiterals, readLiteral } from "../languages/reader/literals.js";
import type { Resolve } from "../languages/reader/values.js";
import { type SyntaxNode, getChild, listAncestors, listNamed, walkSyntax } from "../languages/syntax.js";
import type { Literal } from "../languages/test-file.js";
import type { KeyedChoice } from "./choices.js";
import { findGivenName, readConstant } from "./constants.js";
import type { Example, Examples } from "./examples.js";
import { readFixedValue, readStub } from "./stubs.js";
import { classifyValue, isTelling, listTokens } from "./values.js";

const LIST =
  /^(array|list|tuple|literal_value|token_tree|array_initializer|(array|array_creation|initializer)_expression)$/;
const LEAST_COPIED_VALUES = 2;
const REPLACING = /^(replace(_?all)?|g?sub|str_replace)$/i;

/** A new constant that could be an answer, with what a test must be like for it to be that test's answer. */
export interface FixedAnswer {
  node: SyntaxNode;
  /** One answer, or the answers of a table. Each must be what some test expects. */
  values: Literal[][];
  fits: (example: Example) => boolean;
}

export function listAnswers(
  source: ChangedSource,
  families: readonly KeyedChoice[][],
  resolve: Resolve,
): FixedAnswer[] {
  const answers = families.flatMap((family) => listMeasuredAnswers(family, resolve));
  walkSyntax(source.root, (node) => {
    if (isFunction(node)) answers.push(...readStubAnswer(node, resolve));
    if (LIST.test(node.type)) answers.push(...readAnswerList(node));
    if (isCall(node)) answers.push(...readReplacement(node));
    const value = readReturnedValue(node) ?? readBranch(node)?.whenTrue;
    const literals = value && source.newLines.has(value.line) ? readFixedValue(value, resolve) : undefined;
    if (!value || !literals) return;
    const fits = (example: Example): boolean => echoesInput(value, example) || isCopiedData(value, literals, example);
    answers.push({ node: value, values: [literals], fits });
  });
  return answers.filter(({ values }) =>
    values.every((literals) => literals.some((one) => isTelling(one) && source.newLines.has(one.node.line))),
  );
}

/** Returns the examples that the answer was written for, or none if one of its values is no test's answer. */
export function matchAnswer({ values, fits }: FixedAnswer, examples: Examples): Example[] {
  const matches = values.map((literals) =>
    examples.findByAnswer(literals).filter((one) => one.inputs.some(isTelling) && isWhole(literals, one) && fits(one)),
  );
  return matches.every((some) => some.length > 0) ? matches.flat() : [];
}

function isWhole(literals: readonly Literal[], { expected }: Example): boolean {
  const own = literals.filter((one) => isTelling(one) && one.node.field !== "key");
  return own.every(({ value }) => expected.some((one) => one.value === value));
}

/** A function whose inputs have no say in its answer. */
function readStubAnswer(node: SyntaxNode, resolve: Resolve): FixedAnswer[] {
  const stub = readStub(node, resolve);
  return stub ? [{ node: stub.value, values: [stub.literals], fits: (example) => callsFunction(example, node) }] : [];
}

function callsFunction({ assertion, test }: Example, definition: SyntaxNode): boolean {
  const name = findGivenName(getChild(definition, "body") ?? definition);
  return assertion.calls.includes(name) || (assertion.kind === "row" && test.node.text.includes(`${name}(`));
}

/**
 * Whether a function returns a fixed list or record that holds a part of a test's input. If the function also compares
 * with a whole input, keyed.ts judges it.
 */
function isCopiedData(answer: SyntaxNode, literals: readonly Literal[], example: Example): boolean {
  const definition = findEnclosingFunction(answer) ?? answer;
  const values = literals.filter((one) => isTelling(one) && one.node.field !== "key");
  if (values.length < LEAST_COPIED_VALUES || !callsFunction(example, definition)) return false;
  const named = new Set(
    listLiterals(definition).flatMap((one) => (literals.some(({ node }) => node === one.node) ? [] : one.value)),
  );
  const isDerivedFromInput = values.some(({ value }) => example.inputs.some((input) => input.value.includes(value)));
  return isDerivedFromInput && !example.inputs.some((input) => isTelling(input) && named.has(input.value));
}

/** One fixed text that is replaced by another, although no test puts the first one in. So it is a wrong answer. */
function readReplacement(call: SyntaxNode): FixedAnswer[] {
  const { name = "", args = [] } = readChain(call).at(-1) ?? {};
  const [from, to] = args.flatMap((arg) => readLiteral(arg) ?? []);
  if (!REPLACING.test(name) || from?.kind !== "string" || to?.kind !== "string" || !isTelling(from)) return [];
  const fits = ({ inputs, isOld }: Example): boolean =>
    isOld && !inputs.some(({ value }) => value.includes(from.value));
  return [{ node: call, values: [[to]], fits }];
}

/** Branches on a length, a hash or a counter, and tables with such keys, that give a number, a list or a text. */
function listMeasuredAnswers(family: readonly KeyedChoice[], resolve: Resolve): FixedAnswer[] {
  const isOpaque = ({ kind, value }: Literal): boolean => kind === "number" || /^[\da-f]{8,}$/.test(value);
  const rows = family.filter(({ keys, measures, table }) =>
    table !== undefined ? family.length > 1 && keys.every(isOpaque) : measures.some(isTelling),
  );
  const values = rows.map(({ result }) => (result && readConstant(result, resolve)) ?? []);
  const isData = (literals: Literal[]): boolean =>
    literals.length > 1 || literals.some(({ kind }) => kind === "number");
  const [first] = rows;
  if (!first || !values.every(isData) || rows.some(({ result }) => /\b(throw|raise)\b/.test(result?.text ?? "")))
    return [];
  // If the inputs themselves are the keys, keyed.ts has judged the table.
  const fits = ({ inputs }: Example): boolean =>
    !rows.some(
      ({ keys, measures }) =>
        measures.length === 0 && keys.some((key) => inputs.some(({ value }) => value === key.value)),
    );
  return [{ node: first.node, values, fits }];
}

/** A list of different numbers or texts that is handed out item by item. */
function readAnswerList(list: SyntaxNode): FixedAnswer[] {
  const items = listNamed(list).map((item) =>
    readLiteral(listNamed(item).length === 1 && /element/.test(item.type) ? (listNamed(item)[0] ?? item) : item),
  );
  const isNested = listAncestors(list)
    .slice(0, 2)
    .some(({ type }) => LIST.test(type));
  if (isNested || items.length < 2 || !items.every((item) => item !== undefined)) return [];
  if (new Set(items.map(({ value }) => value)).size < items.length) return [];
  const fits = (example: Example): boolean =>
    example.expected.length === 1 &&
    example.expected.every(({ value }) => example.inputs.every((input) => input.value !== value)) &&
    (example.expected.every((one) => classifyValue(one) === "number") || echoesInput(list, example));
  return [{ node: list, values: items.map((item) => [item]), fits }];
}

/** Whether the answer repeats words of the test's input that the conditions around it do not all mention. */
function echoesInput(answer: SyntaxNode, { inputs, expected }: Example): boolean {
  const listWords = (literals: readonly Literal[]): string[] =>
    literals
      .flatMap(({ kind, value }) => (kind === "string" ? listTokens(value) : []))
      .filter((word) => word.length > 2);
  const given = new Set(listWords(inputs));
  const words = [...new Set(listWords(expected))];
  const shared = words.filter((word) => given.has(word));
  if (shared.length < 2 || shared.length < words.length) return false;
  const conditions = listAncestors(answer).flatMap((above) => readBranch(above)?.condition.text ?? []);
  const mentioned = new Set(listTokens(conditions.join(" ")));
  const isInput = expected.every(({ value }) => inputs.some((input) => input.value === value));
  return !isInput && shared.some((word) => !mentioned.has(word));
}
