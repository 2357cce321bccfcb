// Reads operations, branches and returned values in the same way for every grammar.
import { isFunction, unwrapValue } from "../languages/reader/calls.js";
import { type SyntaxNode, getChild, listAncestors, listNamed } from "../languages/syntax.js";

const OPERATION = /^(binary|binary_expression|(binary|boolean|comparison)_operator|is_pattern_expression)$/;
const BRANCH =
  /^((if|unless)(_statement|_expression|_modifier)?|elif_clause|else_if_clause|elsif|conditional|(ternary|conditional)_expression)$/;
const BLOCK =
  /^(\w*block|statement_list|compound_statement|body_statement|block_body|then|program|module|source_file)$/;

export interface Operation {
  left: SyntaxNode;
  /** Such as `===`, or `not in`. */
  operator: string;
  operatorNode: SyntaxNode;
  right: SyntaxNode;
}

/** Reads an operator between two values. A chain such as `a < b < c` is not read. */
export function readOperation(node: SyntaxNode): Operation | undefined {
  if (!OPERATION.test(node.type) || node.children.length !== 3) return undefined;
  const [left, operatorNode, right] = node.children as [SyntaxNode, SyntaxNode, SyntaxNode];
  return { left: unwrapValue(left), operator: operatorNode.text, operatorNode, right: unwrapValue(right) };
}

export interface Branch {
  condition: SyntaxNode;
  /** What runs if the condition holds, and what runs if it does not. */
  whenTrue?: SyntaxNode;
  whenFalse?: SyntaxNode;
}

/** Reads an `if` or a conditional expression. */
export function readBranch(node: SyntaxNode): Branch | undefined {
  if (!node.named || !BRANCH.test(node.type)) return undefined;
  const named = getChild(node, "condition");
  // Python's `a if condition else b` names none of its parts.
  const [first, middle, last] = named ? [] : listNamed(node);
  const condition = named ?? middle;
  if (!condition) return undefined;
  const taken = getChild(node, "consequence", "body") ?? first;
  const other = getChild(node, "alternative") ?? last ?? findNextStatement(node);
  const [whenTrue, whenFalse] = node.type.startsWith("unless") ? [other, taken] : [taken, other];
  return { condition: unwrapValue(condition), whenTrue, whenFalse };
}

function findNextStatement(node: SyntaxNode): SyntaxNode | undefined {
  const statement = node.parent?.type === "expression_statement" ? node.parent : node;
  return statement.parent?.children.find(({ named, start }) => named && start >= statement.end);
}

export const isBlock = ({ type }: SyntaxNode): boolean => BLOCK.test(type);

export function findEnclosingFunction(node: SyntaxNode): SyntaxNode | undefined {
  return listAncestors(node).find((above) => isFunction(above) && above.type !== "method_invocation");
}

/** Lists the statements of a body. A body that is one expression gives that expression. */
export function listStatements(body: SyntaxNode): SyntaxNode[] {
  return isBlock(body) || body.type === "arrow_expression_clause" ? listNamed(body).flatMap(listStatements) : [body];
}

/** Returns the value of a `return`, or of a function that ends in an expression. */
export function readReturnedValue(node: SyntaxNode): SyntaxNode | undefined {
  if (node.named && /^return(_statement|_expression)?$/.test(node.type)) {
    const [value] = listNamed(node);
    const values = value?.type.endsWith("_list") ? listNamed(value) : [value];
    return values[0] && unwrapValue(values[0]);
  }
  const body = isFunction(node) ? getChild(node, "body") : undefined;
  const last = body && listStatements(body).at(-1);
  const isStatement =
    !last || /statement|declaration|definition|^(return|if|unless|case|while|for|match)/.test(last.type);
  return isStatement ? undefined : unwrapValue(last);
}
