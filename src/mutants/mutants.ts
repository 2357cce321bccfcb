// Makes the mutants of a change: copies of one source file, each with one small fault in a new line.
import { groupBy } from "../base/groups.js";
import {
  findEnclosingFunction,
  isBlock,
  listStatements,
  readBranch,
  readOperation,
  readReturnedValue,
} from "../changed-source/shapes.js";
import type { ChangedSource } from "../changed-source/sources.js";
import { isCall, isFunction, unwrapValue } from "../languages/reader/calls.js";
import { readLiteral } from "../languages/reader/literals.js";
import { type SyntaxNode, findNodes, getChild, listAncestors, listNamed, walkSyntax } from "../languages/syntax.js";
import { isArid } from "./arid.js";

const MOST_PER_LINE = 3;

/** How a language writes what a mutant needs. `nothing` is missing where a compiler would refuse it as a result. */
interface Spelling {
  andFalse: string;
  emptyStatement: string;
  nothing?: string;
}

const USUAL_SPELLING: Spelling = { andFalse: "&& false", emptyStatement: ";" };
const SPELLINGS: Record<string, Partial<Spelling>> = {
  javascript: { nothing: "null" },
  typescript: { nothing: "(null as never)" },
  tsx: { nothing: "(null as never)" },
  python: { andFalse: "and False", emptyStatement: "pass", nothing: "None" },
  ruby: { emptyStatement: "nil", nothing: "nil" },
  php: { nothing: "null" },
  java: { emptyStatement: "{}" },
  "c-sharp": { emptyStatement: "{}" },
};

const OTHER_OPERATOR: Record<string, string> = {
  ...{ "<": "<=", "<=": "<", ">": ">=", ">=": ">" },
  ...{ "==": "!=", "!=": "==", "===": "!==", "!==": "===" },
  ...{ "&&": "||", "||": "&&", and: "or", or: "and" },
  ...{ "+": "-", "-": "+", "*": "/", "/": "*", "//": "*", "%": "*" },
};

/** The kinds of fault, with those first whose survival says most. */
const KINDS = ["condition", "operator", "result", "statement"] as const;

export interface Mutant {
  source: ChangedSource;
  kind: (typeof KINDS)[number];
  /** The code that is replaced, and what takes its place. */
  node: SyntaxNode;
  text: string;
  /** A clause such as "`>` is changed to `>=`". */
  description: string;
}

type Fault = Omit<Mutant, "source">;

/** Lists the mutants in the order in which to try them: one for each line, spread over the change, then a second. */
export function listMutants(sources: readonly ChangedSource[]): Mutant[] {
  const lines = sources.flatMap((source) => {
    const byLine = groupBy(listFaults(source), ({ node }) => String(node.line));
    return [...byLine.values()].map((faults) => selectVaried(faults).map((fault) => ({ ...fault, source })));
  });
  const spread = spreadOut(lines);
  return Array.from({ length: MOST_PER_LINE }, (_, round) => spread.flatMap((line) => line[round] ?? [])).flat();
}

/** Puts one fault of each kind first. */
function selectVaried(faults: readonly Fault[]): Fault[] {
  const firsts = KINDS.flatMap((kind) => faults.find((fault) => fault.kind === kind) ?? []);
  return [...new Set([...firsts, ...faults])].slice(0, MOST_PER_LINE);
}

/** Orders items so that the first few, however many are taken, come from all over the list. */
function spreadOut<T>(items: readonly T[]): T[] {
  const order = new Set<T>();
  for (let stride = 2 ** Math.ceil(Math.log2(items.length + 1)); stride >= 1; stride /= 2) {
    for (const item of items.filter((_, index) => index % stride === 0)) order.add(item);
  }
  return [...order];
}

function listFaults(source: ChangedSource): Fault[] {
  const spelling = { ...USUAL_SPELLING, ...SPELLINGS[source.language.grammar] };
  const faults: (Fault | undefined)[] = [];
  walkSyntax(source.root, (node) => {
    if (!node.named || isArid(node)) return false;
    faults.push(
      disableBranch(node, spelling),
      swapOperator(node),
      changeResult(node, spelling),
      removeStatement(node, spelling),
    );
    return true;
  });
  return faults.filter((fault): fault is Fault => fault !== undefined && source.newLines.has(fault.node.line));
}

function disableBranch(node: SyntaxNode, { andFalse }: Spelling): Fault | undefined {
  const condition = readBranch(node)?.condition;
  // Rust's `if let` binds names, which a condition in brackets cannot.
  if (!condition || condition.type.startsWith("let_")) return undefined;
  const text = `(${condition.text}) ${andFalse}`;
  return { kind: "condition", node: condition, text, description: `the condition \`${condition.text}\` is never true` };
}

function swapOperator(node: SyntaxNode): Fault | undefined {
  const operation = readOperation(node);
  const text = operation && OTHER_OPERATOR[operation.operator];
  if (!operation || text === undefined) return undefined;
  const { left, operator, operatorNode, right } = operation;
  const joinsText =
    /^[+%*]$/.test(operator) && findNodes(node, (part) => readLiteral(part)?.kind === "string").length > 0;
  const changesNothing = /^[*/]$/.test(operator) && right.text === "1";
  if (joinsText || changesNothing || (/^[<>]/.test(operator) && picksAnOperand(node, [left.text, right.text])))
    return undefined;
  const description = `\`${operator}\` is changed to \`${text}\` in \`${node.text}\``;
  return { kind: "operator", node: operatorNode, text, description };
}

/** In `if (a > most) return most`, it makes no difference which way equal values go. */
function picksAnOperand(comparison: SyntaxNode, operands: readonly string[]): boolean {
  const branch = listAncestors(comparison)
    .slice(0, 2)
    .map(readBranch)
    .find((one) => one?.condition === comparison);
  const last = branch?.whenTrue && listStatements(branch.whenTrue).at(-1);
  const value = last?.text.replace(/^return\s+|^[\w.$]+\s*=\s*|;$/g, "").replace(/^-/, "");
  return value !== undefined && operands.includes(value);
}

function changeResult(node: SyntaxNode, { nothing }: Spelling): Fault | undefined {
  const value = readReturnedValue(node);
  if (!value || isArid(value) || isFunction(value) || /assignment/.test(value.type)) return undefined;
  // The value of a short callback is often not used.
  if (isFunction(node) && isCall(value) && /^argument/.test(node.parent?.type ?? "")) return undefined;
  const text = changeValue(value, nothing);
  if (text === undefined) return undefined;
  return { kind: "result", node: value, text, description: `the result \`${value.text}\` is changed to \`${text}\`` };
}

function changeValue(value: SyntaxNode, nothing: string | undefined): string | undefined {
  const literal = readLiteral(value);
  const opposites: Record<string, string> = { true: "false", false: "true", True: "False", False: "True" };
  if (literal?.kind === "keyword") return opposites[value.text];
  if (literal?.kind === "number") return `${value.text} + ${value.text.includes(".") ? "1.0" : "1"}`;
  if (literal?.kind === "string" && !/char|rune/.test(value.type)) return literal.value === "" ? '"mutant"' : '""';
  // Null is as good as false to most callers, and an operator has a mutant of its own.
  return readOperation(value) || /^(!|not )/.test(value.text) ? undefined : nothing;
}

/** Removes a call or an assignment inside a function. */
function removeStatement(node: SyntaxNode, { emptyStatement }: Spelling): Fault | undefined {
  const isWrapped = node.type === "expression_statement";
  const [inner] = isWrapped ? listNamed(node) : [node];
  if (!inner || (!isWrapped && !(node.parent && isBlock(node.parent)))) return undefined;
  const action = unwrapValue(inner);
  const updates =
    /^(\w+_assignment\w*|(assignment|update)_(expression|statement)|(inc|dec)_statement|compound_assignment_expr)$/.test(
      action.type,
    );
  const setsMember = action.type === "assignment" && /[.[@]/.test(getChild(action, "left")?.text ?? "");
  if (!updates && !setsMember && !isCall(action)) return undefined;
  const owner = findEnclosingFunction(node);
  const isResult = owner && readReturnedValue(owner) === action;
  if (!owner || isResult || /^super\b/.test(node.text) || findNodes(node, isFunction).length > 0) return undefined;
  return { kind: "statement", node, text: emptyStatement, description: `\`${node.text}\` is removed` };
}
