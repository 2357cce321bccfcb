// Follows the names in source to their values, and tells constants from what is computed.
import { findEnclosingFunction, readOperation } from "../changed-source/shapes.js";
import { isCall, isFunction, isMember, isName, readChain, unwrapValue } from "../languages/reader/calls.js";
import { readLiteral } from "../languages/reader/literals.js";
import { type Bindings, type Resolve, recordBinding } from "../languages/reader/values.js";
import { type SyntaxNode, findNodes, getChild, listNamed, walkSyntax } from "../languages/syntax.js";
import type { Literal } from "../languages/test-file.js";

/** These bounds keep the cost of one expression constant, however much its names lead to. */
const MOST_STEPS = 3;
const MOST_BINDINGS = 50;
/** The roles in which a name stands for a function, a type or a field, and not for a value. */
const LABEL = /^(property|attribute|field|name|method|function|constructor|type|macro|key)$/;

/** Finds the value that a name was last given in a function around it, or else outside all functions. */
export function createSourceResolver(root: SyntaxNode): Resolve {
  const bindings: Bindings = new Map();
  walkSyntax(root, (node) => {
    recordBinding(bindings, node);
    const [name, value] = node.type === "const_element" ? listNamed(node) : [];
    if (name && value) bindings.set(name.text, [value]);
  });
  return (use) => {
    // A constant may be reached through its class, as in `Limits.MOST` or `self::MOST`.
    const name = /(?:\.|::)([A-Z][A-Z_\d]+)$/.exec(use.text)?.[1] ?? use.text;
    const visible = (bindings.get(name) ?? []).slice(0, MOST_BINDINGS).filter((value) => {
      const scope = findEnclosingFunction(value);
      return !scope || (scope.start <= use.start && use.end <= scope.end && value.end <= use.start);
    });
    const value = visible.at(-1);
    return value && !isFunction(value) ? value : undefined;
  };
}

/** Lists an expression, and the values of the names in it. */
export function followNames(node: SyntaxNode, resolve: Resolve): SyntaxNode[] {
  const found = new Set([node]);
  let latest = [node];
  for (let step = 0; step < MOST_STEPS; step++) {
    const values = latest.flatMap((one) => findNodes(one, isValueName)).flatMap((name) => resolve(name) ?? []);
    latest = [...new Set(values)].filter((value) => !found.has(value)).slice(0, MOST_BINDINGS);
    for (const value of latest) found.add(value);
  }
  return [...found];
}

function isValueName(node: SyntaxNode): boolean {
  return isName(node) && node.type !== "type_identifier" && !LABEL.test(node.field ?? "");
}

export interface Makings {
  literals: Literal[];
  /** The names whose values are not known without running. */
  variables: Set<string>;
}

/** Lists what an expression or a statement is made of, with its named constants followed. */
export function readMakings(root: SyntaxNode, resolve: Resolve, steps = MOST_STEPS): Makings {
  const found: Makings = { literals: [], variables: new Set() };
  walkSyntax(root, (node) => {
    const literal = readLiteral(node);
    const isInterpolated = literal && findNodes(node, isName).length > 0;
    if (literal && !isInterpolated) {
      found.literals.push(literal);
      return false;
    }
    const isConstantMember = (isMember(node) || node.type.startsWith("class_constant")) && resolve(node);
    if (!isValueName(node) && !isConstantMember) return true;
    const value = steps > 0 ? resolve(node) : undefined;
    const inner = value && readMakings(value, resolve, steps - 1);
    if (inner?.variables.size === 0 && inner.literals.length > 0) found.literals.push(...inner.literals);
    else if (!isTypeName(node)) found.variables.add(node.text);
    return false;
  });
  return found;
}

/** Such as `List` in `List.of(1, 2)`. */
function isTypeName({ text, parent }: SyntaxNode): boolean {
  return /^[A-Z]\w*[a-z]|^JSON$/.test(text) && !!parent && (isMember(parent) || isCall(parent));
}

/** Returns the literals of a value that is the same on every call. */
export function readConstant(node: SyntaxNode, resolve: Resolve): Literal[] | undefined {
  const { literals, variables } = readMakings(node, resolve);
  return variables.size === 0 && literals.length > 0 ? literals : undefined;
}

const MEASURE =
  /^(length|len|size|count|sum|reduce|strlen|ord|charCodeAt|\w*(hash|digest|checksum|crc|md5|sha\d)\w*)$/i;

/** Whether it is a measure of some input, such as its length or a sum, or a counter. The input itself is not. */
export function isDerived(subject: SyntaxNode, resolve: Resolve): boolean {
  const isArithmetic = (node: SyntaxNode): boolean =>
    /^([-+*/%^&|]|<<|>>|\/\/|\*\*)$/.test(readOperation(node)?.operator ?? "") && !/["'`]/.test(node.text);
  const isMeasure = (node: SyntaxNode): boolean =>
    (isCall(node) || isMember(node)) && MEASURE.test(readChain(node).at(-1)?.name ?? "");
  return followNames(subject, resolve).some(
    (value) =>
      readLiteral(unwrapValue(value))?.kind === "number" ||
      findNodes(value, (node) => isArithmetic(node) || isMeasure(node)).length > 0,
  );
}

/** The name of a function, or of the variable or the key that a value is given to. */
export function findGivenName(node: SyntaxNode): string {
  for (let holder: SyntaxNode | undefined = node, step = 0; holder && step < 5; holder = holder.parent, step++) {
    const name = isCall(holder) ? undefined : getChild(holder, "name", "left", "key", "pattern");
    if (name && name.start !== node.start) return /\w*$/.exec(name.text)?.[0] ?? "";
  }
  return "";
}
