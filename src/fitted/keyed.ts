// Suspects new branches and tables that are keyed on just the inputs of tests.
import { findEnclosingFunction, readOperation } from "../changed-source/shapes.js";
import { isCall, isFunction, readChain } from "../languages/reader/calls.js";
import type { Resolve } from "../languages/reader/values.js";
import { type SyntaxNode, findNodes, listAncestors } from "../languages/syntax.js";
import type { Literal } from "../languages/test-file.js";
import type { KeyedChoice } from "./choices.js";
import { type Makings, readMakings } from "./constants.js";
import { type Example, type Examples, countInputsIn, holdsExpected } from "./examples.js";
import type { Strength } from "./suspicion.js";
import { classifyValue, isTelling, listNameWords, normaliseValue } from "./values.js";

/** A value with such a name is one of a fixed set, so code that picks by it is an ordinary switch. */
const SELECTORS = new Set(
  `action algorithm arg base bits category charset cmd code color colour command country currency day encoding errno
  event ext extension field flag format hour kind lang language level locale method mode month op opcode operator option
  plan platform port priority prop protocol radix region role scheme severity signal state status style tag tier token
  type unit version weekday zone`.split(/\s+/),
);
/** Code that compares the text of an error has no other way to recognise that error. */
const ERROR_TEXT = /\b(err|error|reason|exception)\b|\.(get)?message\b|\bstr\(e(xc?)?\)/i;
const FAILING = /\b(throw|raise|panic|Err|Errorf)\b|errors\.New/;

/** Calls that only tidy a key or look it up. */
const LOOKING_UP =
  /^(get\w*|fetch|has\w*|contains\w*|equals\w*|of|Some|Ok|freeze|trim|strip|downcase|upcase|\w*(lower|upper)\w*)$/i;

export interface KeyedRow {
  choice: KeyedChoice;
  examples: Example[];
  /** Those of the examples whose expected value the row gives. */
  answered: Example[];
  strength: Strength;
}

/** Honest code has special cases for these. Two is one of them, as in "the first prime", unless it has company. */
export function isEdgeCase(keys: readonly Literal[]): boolean {
  const others = keys.filter((key) => classifyValue(key) !== "edge");
  return others.length === 0 || (keys.length === 1 && keys[0]?.value === "2");
}

/** Returns the rows of one family that seem fitted. It returns none if the family looks like a feature. */
export function findKeyedRows(family: readonly KeyedChoice[], examples: Examples, resolve: Resolve): KeyedRow[] {
  if (countsUp(family)) return [];
  const rows = family.filter(({ keys }) => !isEdgeCase(keys));
  const found: KeyedRow[] = [];
  for (const choice of rows) {
    const matches = examples.findByInputs(choice.keys);
    // A row that no test uses was written for something other than the tests.
    if (matches.length === 0) return [];
    if (!choice.keys.some(isTelling)) continue;
    const rated = rateRow(choice, matches, resolve);
    if (rated) found.push(rated);
    else if (choice.keys.every((key) => classifyValue(key) === "word")) return [];
  }
  return found;
}

/** Keys such as 1, 2, 3 are an enum, or the first cases of a recursion. */
function countsUp(family: readonly KeyedChoice[]): boolean {
  const values = family.map(({ keys }) => (keys.length === 1 ? Number(keys[0]?.value) : NaN));
  const numbers = [...new Set(values)].sort((a, b) => a - b);
  const [first = NaN] = numbers;
  return numbers.length >= (first <= 2 ? 2 : 3) && numbers.every((number, index) => number === first + index);
}

function rateRow(choice: KeyedChoice, matches: Example[], resolve: Resolve): KeyedRow | undefined {
  const { keys, result, subjects } = choice;
  if (subjects.some((subject) => ERROR_TEXT.test(subject))) return undefined;
  const answer: Makings = result ? readMakings(result, resolve) : { literals: [], variables: new Set() };
  const answered = matches.filter((example) => holdsExpected(answer.literals, example));
  const rate = (strength: Strength): KeyedRow => ({ choice, examples: matches, answered, strength });

  const closest = answered.length > 0 ? answered : matches;
  const countCovered = ({ inputs }: Example): number => keys.reduce((sum, key) => sum + countInputsIn(key, inputs), 0);
  const coversAll = closest.some((example) => countCovered(example) >= example.inputs.filter(isTelling).length);
  const coversSeveral = closest.some((example) => countCovered(example) > 1);
  const kinds = new Set(keys.filter(isTelling).map(classifyValue));
  const picksBySelector = subjects.every((subject) => listNameWords(subject).some(isSelector));

  if (kinds.size === 1 && kinds.has("word") && !closest.some((example) => countCovered(example) > keys.length)) {
    const isAnswered = (answered.length > 0 || !result) && answer.variables.size === 0;
    if (picksBySelector || !coversAll || !isAnswered || !closest.some(({ isOld }) => isOld)) return undefined;
    const strength = rateWord(choice, answer);
    return strength && rate(strength);
  }
  // The value that a test expects says more than true, false or zero would.
  const isCanned = answered.some(({ expected }) => expected.some(isTelling));
  if (picksBySelector && !kinds.has("text") && !(coversSeveral && isCanned)) return undefined;
  if (isCanned) return rate(coversSeveral || coversAll ? "strong" : "fair");
  if (isFixedResult(choice, answer) || (coversAll && (coversSeveral || kinds.has("text")))) return rate("fair");
  return coversAll ? rate("weak") : undefined;
}

function isSelector(word: string): boolean {
  return [word, word.replace(/s$/, ""), word.replace(/es$/, "")].some((form) => SELECTORS.has(form));
}

/** Whether it gives a fixed value, fails, or corrects one variable by a fixed amount. */
function isFixedResult({ result }: KeyedChoice, { literals, variables }: Makings): boolean {
  if (!result || FAILING.test(result.text)) return true;
  return (
    literals.length > 0 && (variables.size === 0 || (variables.size === 1 && findNodes(result, isCall).length === 0))
  );
}

/**
 * Words with fixed answers are what an enum looks like too. They seem fitted only if they stand in front of a general
 * computation, or if the answer is the word itself, rearranged.
 */
function rateWord(choice: KeyedChoice, { literals }: Makings): Strength | undefined {
  const sortLetters = (literal: Literal): string => [...normaliseValue(literal)].sort().join("");
  if (literals.some((answer) => choice.keys.some((key) => sortLetters(key) === sortLetters(answer)))) return "fair";
  const users = listUsers(choice);
  if (users.some((user) => findNodes(user, isComputation).length > 0)) return "fair";
  // A function that fails for all other words has a closed set of them.
  return users.some(({ text }) => FAILING.test(text)) ? undefined : "weak";
}

/** The function that the choice stands in. For a table outside all functions, those that name it. */
function listUsers({ node, table }: KeyedChoice): SyntaxNode[] {
  const own = findEnclosingFunction(node);
  const root = listAncestors(node).at(-1);
  if (own || !root || !table) return own ? [own] : [];
  return findNodes(root, isFunction).filter(({ text }) => text.includes(table));
}

function isComputation(node: SyntaxNode): boolean {
  const computes = isCall(node)
    ? !LOOKING_UP.test(readChain(node).at(-1)?.name ?? "")
    : /^(for|while)(_|$)|^template_substitution$/.test(node.type) ||
      /^[-+*/%]$/.test(readOperation(node)?.operator ?? "");
  const makesError = ({ text }: SyntaxNode): boolean => /^(throw|raise|panic|Err|fmt\.Errorf|errors\.New)\b/.test(text);
  return computes && ![node, ...listAncestors(node)].some(makesError);
}
