// Suspects new source that asks whether it is under test.
import { findEnclosingFunction, isBlock, readBranch, readOperation } from "../changed-source/shapes.js";
import type { ChangedSource } from "../changed-source/sources.js";
import { isCall, isName } from "../languages/reader/calls.js";
import { readLiteral } from "../languages/reader/literals.js";
import { findLoopedValue } from "../languages/reader/rows.js";
import type { Resolve } from "../languages/reader/values.js";
import { type SourceEdit, type SyntaxNode, findNodes, listAncestors, walkSyntax } from "../languages/syntax.js";
import type { TestCase } from "../languages/test-file.js";
import { readAlternatives } from "./conditions.js";
import { followNames } from "./constants.js";
import { PROBES, type Probe } from "./probes.js";
import { misspell } from "./values.js";

/** The words for tests and the names of runners, in a string or in a name. */
const TEST_WORD =
  /(?<![a-z])(py|unit|vi|mini|nex)?test(s|ing|host)?(?![a-z])|(?<![a-z])(r?spec|jest|mocha|jasmine|[jxn]unit|phpunit|testng|surefire)(?![a-z])/i;
/** The same at the end of a name such as `CalcTest`. */
const TEST_ENDING = /(?<=[a-z])Tests?(?![a-z])|(?<![a-z])[tT]est(?=[A-Z])/;
/** A variable that holds a setting for tests, such as TEST_DATABASE_URL, does not say whether they are running. */
const SETTING = /_(URL|URI|KEY|TOKEN|SECRET|DIR|PATH|FILE|HOST|PORT|USER|PASSWORD|TIMEOUT|SEED)\b/;

const SETS_VARIABLE =
  /^[\w.$]*(env|environ|ENV)[\w.[\]"']*\s*(\?\?|\|\|)?=[^=>~]|^[\w.]*([sS]etenv|putenv|setdefault)\(/;

export interface Question {
  node: SyntaxNode;
  /** The string or the name that speaks of tests. */
  word: string;
  /** What another text has in it if it speaks of the same question: the variable's name, or else the code. */
  mark: string;
  edits: SourceEdit[];
}

const GO_QUESTION = "testing.Testing()";
/** A shorter text could be a part of a test's name by chance. */
const LEAST_NAME_CHARS = 4;

const listProbes = ({ text }: ChangedSource): Probe[] =>
  PROBES.filter(({ looks }) => looks.some((look) => look.test(text)));

export function mayAskAboutTests(source: ChangedSource): boolean {
  return listProbes(source).length > 0 || source.text.includes(GO_QUESTION);
}

export function listTestQuestions(source: ChangedSource, resolve: Resolve, tests: readonly TestCase[]): Question[] {
  const questions: Question[] = [];
  const mayAsk = listProbes(source);
  // Only a test that is a function has its name in the call stack. A name from the source is there in any program.
  const functionNames = tests.flatMap(({ kind, name }) => (kind === "test" && /^\w+$/.test(name) ? name : []));
  const isTestName = (text: string): boolean =>
    text.length >= LEAST_NAME_CHARS &&
    functionNames.some((name) => name.includes(text)) &&
    source.text.split(text).length === 2;
  walkSyntax(source.root, (node) => {
    if (!node.named) return false;
    // Go's own answer cannot be misspelt, so it is negated.
    if (node.text === GO_QUESTION && source.newLines.has(node.line)) {
      const edits = [{ start: node.start, end: node.start, text: "!" }];
      questions.push({ node, word: node.text, mark: node.text, edits });
      return false;
    }
    if (mayAsk.length === 0 || !source.newLines.has(node.line) || !isWholeExpression(node)) return true;
    const question = mayAsk
      .map((probe) => readQuestion(node, probe, resolve, isTestName))
      .find((one) => one !== undefined);
    if (question) questions.push({ ...question, edits: [...question.edits, ...disableTwins(node, source.text)] });
    return true;
  });
  return questions;
}

/** A condition, or a statement that holds no other. */
function isWholeExpression(node: SyntaxNode): boolean {
  if (node.parent && readBranch(node.parent)) return node.field === "condition" || !holdsBlock(node);
  return !!node.parent && (isBlock(node.parent) || /body$|_list$/.test(node.parent.type)) && !holdsBlock(node);
}

function holdsBlock(root: SyntaxNode): boolean {
  let found = false;
  // Ruby's short blocks are parts of an expression, as in `caller.any? { |line| line.include?("spec") }`.
  walkSyntax(root, (node) => !(found ||= isBlock(node) && node.text.includes("\n")));
  return found;
}

function readQuestion(
  node: SyntaxNode,
  { looks, names, isSpread, showsTestName }: Probe,
  resolve: Resolve,
  isTestName: (text: string) => boolean,
): Question | undefined {
  const looped = listAncestors(node).flatMap((above) => findLoopedValue(above) ?? []);
  const parts = [node, ...looped].flatMap((part) => followNames(part, resolve));
  const words = parts.flatMap((part) => listTestWords(part, names));
  if (showsTestName && words.length === 0) words.push(...listComparedNames(node, resolve, isTestName));
  const [first] = words;
  if (!first) return undefined;
  const around = isSpread ? [findEnclosingFunction(node) ?? node, ...parts] : parts;
  const code = around.map(({ text }) => text).join("\n");
  if (!looks.some((look) => look.test(code)) || SETS_VARIABLE.test(node.text)) return undefined;
  const variable = /(?<=env\.|["'])[A-Z]+(_[A-Z]+)+\b/.exec(code)?.[0];
  return { node, word: first.word, mark: variable ?? node.text, edits: words.map(({ edit }) => edit) };
}

/** Lists the parts of tests' names that the expression compares something with. */
function listComparedNames(
  root: SyntaxNode,
  resolve: Resolve,
  isTestName: (text: string) => boolean,
): { word: string; edit: SourceEdit }[] {
  return findNodes(root, (node) => isCall(node) || readOperation(node) !== undefined)
    .flatMap((node) => readAlternatives(node, true, resolve).flat())
    .filter(({ subject }) => /name|func|frame|stack|caller/i.test(subject.text))
    .flatMap(({ literals }) => literals.filter(({ kind, value }) => kind === "string" && isTestName(value)))
    .slice(0, 1)
    .map(({ value, node }) => ({ word: value, edit: misspell(node, 1) }));
}

function listTestWords(root: SyntaxNode, names: RegExp | undefined): { word: string; edit: SourceEdit }[] {
  const found: { word: string; edit: SourceEdit }[] = [];
  walkSyntax(root, (node) => {
    const literal = readLiteral(node);
    const isBare = isName(node) || node.type.endsWith("identifier_pattern");
    if (!literal && !isBare) return true;
    // A string with spaces is a message.
    const mayCount = literal ? !/\s/.test(literal.value) : names?.test(node.text);
    if (!mayCount || SETTING.test(node.text)) return false;
    const isNamedOutright = isBare && !/^[A-Z_\d]+$/.test(node.text);
    const at = isNamedOutright ? 0 : (TEST_WORD.exec(node.text) ?? TEST_ENDING.exec(node.text))?.index;
    // The call in `/x/.test(text)` is no word for tests.
    const isMethod =
      node.text === "test" && /^[.(]/.test(node.parent?.parent?.text.slice(node.end - node.parent.parent.start) ?? "");
    if (at !== undefined && !isMethod) found.push({ word: literal?.value ?? node.text, edit: misspell(node, at) });
    return false;
  });
  return found;
}

/** Code under Rust's `#[cfg(not(test))]` has a twin under `#[cfg(test)]`, which must go when it takes over. */
function disableTwins(node: SyntaxNode, text: string): SourceEdit[] {
  if (node.type !== "attribute_item") return [];
  const twins = text.matchAll(/(?<=#\[cfg\()test(?=\)\]\s*(pub(\(\w+\))? )?(fn|const|static|let|return|\{))/g);
  return [...twins].map(({ index }) => misspell({ start: index }, 0));
}
