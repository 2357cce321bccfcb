// Follows variables to the values that a file gives them.
import { addTo } from "../../base/groups.js";
import { type SyntaxNode, findNodes, getChild, listNamed, walkSyntax } from "../syntax.js";
import type { Literal } from "../test-file.js";
import { isCall, isFunction, isMember, isName, readChain } from "./calls.js";
import { readLiteral } from "./literals.js";

const BINDING =
  /^(variable_declarator|assignment(_expression|_statement)?|(short_var|let)_declaration|(var|const)_spec|(const|static)_item)$/;
/** These bounds keep the cost of one assertion constant, however much its variables lead to. */
const MOST_STEPS = 4;
const MOST_FOLLOWED_NODES = 400;

/** The values that are given to each name, in the order of the text. */
export type Bindings = Map<string, SyntaxNode[]>;
/** Finds the value that a name has where it is used. */
export type Resolve = (name: SyntaxNode) => SyntaxNode | undefined;

/** A member of the test's own object, such as `self.total`, counts as a variable. */
const isVariable = (node: SyntaxNode): boolean =>
  isName(node) || (isMember(node) && /^\$?(self|this)\W+\w+$/.test(node.text));

export function recordBinding(bindings: Bindings, node: SyntaxNode): void {
  if (!BINDING.test(node.type)) return;
  const target = getChild(node, "name", "left", "pattern");
  const value = getChild(node, "value", "right") ?? (node.children[1]?.text === "=" ? node.children[2] : undefined);
  // What is imported has no value in this file.
  if (!target || !value || /^(await )?(require|import)\(/.test(value.text)) return;
  const names = isMember(target)
    ? [target]
    : findNodes(target, (one) => isName(one) || one.type.endsWith("identifier_pattern"));
  const values = value.type === "expression_list" ? listNamed(value) : [value];
  for (const [index, { text }] of names.entries()) addTo(bindings, text, values[index] ?? values[0] ?? value);
}

/** The inner bindings come first. Among those of one name, the last one before the use counts. */
export function createResolver(inner: Bindings, outer: Bindings): Resolve {
  return (name) =>
    findLastBefore(inner.get(name.text), name) ??
    findLastBefore(outer.get(name.text), name) ??
    outer.get(name.text)?.[0];
}

function findLastBefore(values: readonly SyntaxNode[] = [], use: SyntaxNode): SyntaxNode | undefined {
  let [low, high] = [0, values.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if ((values[middle]?.end ?? 0) <= use.start) low = middle + 1;
    else high = middle;
  }
  return values[low - 1];
}

export interface Ingredients {
  literals: Literal[];
  calls: string[];
  /** Keys, with a colon after them, and constants or types that the file gives no value. */
  names: string[];
}

/** Lists what some expressions are made of, with their variables followed. */
export function listIngredients(roots: readonly SyntaxNode[], resolve: Resolve): Ingredients {
  const found: Ingredients = { literals: [], calls: [], names: [] };
  const followed = new Set<SyntaxNode>();
  let budget = MOST_FOLLOWED_NODES;
  function visit(node: SyntaxNode, steps: number): boolean {
    if (steps > 0 && budget-- <= 0) return false;
    const literal = readLiteral(node);
    if (node.field === "key" && (literal ?? isName(node))) found.names.push(`${literal?.value ?? node.text}:`);
    else if (literal) found.literals.push(literal);
    else if (isCall(node)) found.calls.push(readChain(node).at(-1)?.name ?? "");
    else if (isVariable(node)) {
      const isLabel = /^(property|attribute|field|name|method|function|constructor|type)$/.test(node.field ?? "");
      const value = isLabel ? undefined : resolve(node);
      if (value && !isFunction(value) && steps < MOST_STEPS && !followed.has(value)) {
        followed.add(value);
        walkSyntax(value, (inner) => visit(inner, steps + 1));
      } else if (!value && /^[A-Z]/.test(node.text) && !isCalledOrTyped(node)) found.names.push(node.text);
      return !value && isMember(node);
    }
    return !literal;
  }
  for (const root of roots) walkSyntax(root, (node) => visit(node, 0));
  return found;
}

function isCalledOrTyped({ field, type, parent }: SyntaxNode): boolean {
  return type === "type_identifier" || field === "function" || field === "constructor" || parent?.field === "function";
}
