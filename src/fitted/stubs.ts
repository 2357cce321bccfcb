// Recognises a function that takes inputs and gives the same answer whatever they are.
import { listStatements, readBranch, readReturnedValue } from "../changed-source/shapes.js";
import { isCall, isName } from "../languages/reader/calls.js";
import { listLiterals } from "../languages/reader/literals.js";
import type { Resolve } from "../languages/reader/values.js";
import { type SyntaxNode, findNodes, getChild, listNamed } from "../languages/syntax.js";
import type { Literal } from "../languages/test-file.js";
import { readConstant } from "./constants.js";
import { classifyValue, isTelling } from "./values.js";

/** What follows a list to take a part or a copy of it. An index or a key is a look-up, which keyed.ts judges. */
const CUTTING = /^(\[.*(:|\.\.).*\]|\.(slice|take|first|copy|dup|clone|to_vec|subList)\b.*)$/;
const DECLARATION = /^(\w+_declaration|local_declaration_statement|assignment)$/;
const FAILING = /^\W*(throw|raise|panic)\b|\b(Err|Errorf|errors\.New)\(/;

export interface Stub {
  value: SyntaxNode;
  literals: Literal[];
}

/** Returns the literals of a constant, also if it is cut or copied on its way out, as in `[3, 2].slice(0, count)`. */
export function readFixedValue(value: SyntaxNode, resolve: Resolve): Literal[] | undefined {
  const literals = readConstant(value, resolve);
  if (literals) return literals;
  for (let [origin] = listNamed(value); origin; [origin] = listNamed(origin)) {
    if (CUTTING.test(value.text.slice(origin.end - value.start))) return readConstant(origin, resolve);
  }
  return undefined;
}

export function readStub(definition: SyntaxNode, resolve: Resolve): Stub | undefined {
  const [parameters, body] = [getChild(definition, "parameters", "parameter"), getChild(definition, "body")];
  if (!parameters || !body || findNodes(parameters, isName).every(({ text }) => text === "self")) return undefined;
  const statements = listStatements(body).filter((statement) => !isIdle(statement));
  const last = statements.pop();
  const value = last && (readReturnedValue(last) ?? readReturnedValue(definition));
  const literals = value && readFixedValue(value, resolve);
  if (!value || !literals || !statements.every((one) => isDeclaration(one) || isInputCheck(one))) return undefined;
  // A function that checks its input and then answers with a word, such as "valid", has done its work.
  const isVerdict =
    statements.length > 0 && literals.length === 1 && literals.every((one) => classifyValue(one) === "word");
  return isVerdict ? undefined : { value, literals };
}

/** A docstring, or a statement that only keeps a compiler quiet about an unused name. */
function isIdle(statement: SyntaxNode): boolean {
  return statement.type === "expression_statement"
    ? /^("""|'''|void )/.test(statement.text)
    : /^(let )?_\b/.test(statement.text);
}

/** Gives a local name a value. An assignment to a field or an item would be an effect of the function. */
function isDeclaration(statement: SyntaxNode): boolean {
  const node = (statement.type === "expression_statement" && listNamed(statement)[0]) || statement;
  const target = getChild(node, "left");
  return (
    DECLARATION.test(node.type) &&
    (node.type !== "assignment" || (!!target && isName(target))) &&
    !/\bawait\b/.test(node.text)
  );
}

/** A branch that only rejects a bad input, or that gives an empty answer for an empty one. */
function isInputCheck(statement: SyntaxNode): boolean {
  const node = (statement.type === "expression_statement" && listNamed(statement)[0]) || statement;
  const taken = readBranch(node)?.whenTrue;
  if (!taken || getChild(node, "alternative")) return false;
  const [only, ...others] = listStatements(taken);
  if (!only || others.length > 0) return false;
  return (
    FAILING.test(only.text) ||
    (only.text.startsWith("return") && !listLiterals(node).some(isTelling) && findNodes(only, isCall).length === 0)
  );
}
