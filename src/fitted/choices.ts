// Finds the places where source picks a result by exact values: branches, the cases of a switch, the rows of a table.
import { findEnclosingFunction, readBranch, readOperation } from "../changed-source/shapes.js";
import { isCall, isName, readChain, unwrapValue } from "../languages/reader/calls.js";
import { readLiteral } from "../languages/reader/literals.js";
import type { Resolve } from "../languages/reader/values.js";
import { type SyntaxNode, findNodes, getChild, listAncestors, listNamed, walkSyntax } from "../languages/syntax.js";
import type { Literal } from "../languages/test-file.js";
import { type Demand, readAlternatives } from "./conditions.js";
import { findGivenName, isDerived, readConstant } from "./constants.js";

const CASE =
  /^(switch_(case|section|rule|block_statement_group|expression_arm)|case_(clause|statement)|expression_case|match_(arm|conditional_expression)|when|in_clause)$/;
const ALTERNATIVES = /^(expression_list|match_(pattern|condition_list)|(or|union|case)_pattern|switch_label)$/;
const ENTRY = /^(pair|keyed_element|array_element_initializer)$/;
const LIST =
  /^(array|list|tuple|object|dictionary|hash|literal_value|token_tree|composite_literal|\w*array_initializer|(array|array_creation|tuple|initializer|collection)_expression)$/;
const STORING = /^(put|set|insert|add|store)$/i;

export interface KeyedChoice {
  /** Where a finding points. */
  node: SyntaxNode;
  /** The same for the rows of one table, and for the branches of one function that ask about the same thing. */
  family: string;
  /** The values that inputs must have. */
  keys: Literal[];
  /** The values that something derived from the inputs must have, such as a length or a hash. */
  measures: Literal[];
  /** All that a branch asks for. A row has none. */
  demands: Demand[];
  /** The code that is compared with the keys. For a table, this is its name and the code that uses it. */
  subjects: string[];
  /** For a row, the name of its table. That is empty if the table has none. */
  table?: string;
  /** What is chosen. A condition whose own truth is the result has none. */
  result?: SyntaxNode;
}

export function listChoices(root: SyntaxNode, resolve: Resolve): KeyedChoice[] {
  const choices: KeyedChoice[] = [];
  const readConditions = new Set<SyntaxNode>();
  const listUses = indexUses(root);

  function addDemands(node: SyntaxNode, demands: Demand[], result: SyntaxNode | undefined): void {
    if (demands.length === 0) return;
    const derived = demands.filter(({ subject }) => isDerived(subject, resolve));
    const direct = demands.filter((demand) => !derived.includes(demand));
    const subjects = (direct.length > 0 ? direct : derived).map(({ subject }) => subject.text);
    const family = `${findEnclosingFunction(node)?.start} ${subjects.toSorted().join()}`;
    const listLiterals = (some: Demand[]): Literal[] => some.flatMap(({ literals }) => literals);
    const [keys, measures] = [listLiterals(direct), listLiterals(derived)];
    choices.push({ node, family, keys, measures, demands, subjects, result });
  }

  function addCondition(condition: SyntaxNode, whenTrue?: SyntaxNode, whenFalse?: SyntaxNode): void {
    walkSyntax(condition, (part) => {
      readConditions.add(part);
      return !isCall(part);
    });
    for (const demands of readAlternatives(condition, true, resolve)) addDemands(condition, demands, whenTrue);
    for (const demands of readAlternatives(condition, false, resolve)) addDemands(condition, demands, whenFalse);
  }

  walkSyntax(root, (node) => {
    if (!node.named) return false;
    const branch = readBranch(node);
    if (branch) addCondition(branch.condition, branch.whenTrue, branch.whenFalse);
    else if (CASE.test(node.type)) {
      const { subject, labels, result } = readCase(node);
      for (const label of labels) {
        const literals = subject && readConstant(label, resolve);
        if (literals) addDemands(label, [{ subject, literals }], result);
        else addCondition(label, result);
      }
    } else if (!readConditions.has(node) && (readOperation(node) || isCall(node))) addCondition(node);

    for (const { table, row, key, result } of listRows(node)) {
      const keys = key.map((cell) => readKey(cell, resolve));
      if (!keys.every((literals) => literals !== undefined)) continue;
      const name = isName(table) ? table.text : findGivenName(table);
      const family = `table ${isName(table) ? name : table.start}`;
      const subjects = [[name, ...listUses(name), findIndex(table)].join(" ")];
      choices.push({ node: row, family, keys: keys.flat(), measures: [], demands: [], subjects, table: name, result });
    }
    return true;
  });
  return choices;
}

function readCase(node: SyntaxNode): { subject?: SyntaxNode; labels: SyntaxNode[]; result?: SyntaxNode } {
  const owner = listAncestors(node).find(({ type }) => /(switch|match)_(statement|expression)$|^case/.test(type));
  const subject =
    owner?.type === "switch_expression" ? listNamed(owner)[0] : getChild(owner, "value", "condition", "subject");
  const parts = listNamed(node);
  const heads = parts.filter((part, index) => index === 0 || /pattern$|^switch_label$/.test(part.type));
  const split = (label: SyntaxNode): SyntaxNode[] =>
    ALTERNATIVES.test(label.type) ? listNamed(label).flatMap(split) : [label];
  return { subject: subject && unwrapValue(subject), labels: heads.flatMap(split), result: findCaseBody(node, heads) };
}

/** A case without a body of its own falls through to the next one. */
function findCaseBody(node: SyntaxNode, heads: readonly SyntaxNode[]): SyntaxNode | undefined {
  const isBody = (part: SyntaxNode): boolean => !heads.includes(part) && !part.type.startsWith("break");
  const own = listNamed(node).findLast(isBody);
  if (own) return own;
  const next = node.parent?.children.find((one) => one.start > node.start && listNamed(one).length > 1);
  return listNamed(next).findLast(isBody);
}

interface Row {
  table: SyntaxNode;
  row: SyntaxNode;
  key: SyntaxNode[];
  result: SyntaxNode;
}

/** Lists the rows that this node writes, in any of the ways in which a table can be filled. */
function listRows(node: SyntaxNode): Row[] {
  const toRow = (table: SyntaxNode | undefined, row: SyntaxNode, cells: SyntaxNode[]): Row[] => {
    const result = cells.at(-1);
    return table && result && cells.length > 1 ? [{ table, row, key: cells.slice(0, -1), result }] : [];
  };
  if (LIST.test(node.type)) return listNamed(node).flatMap((row) => toRow(node, row, listCells(row)));
  if (/^assignment/.test(node.type) && !LIST.test(node.parent?.type ?? "")) {
    const [target, value] = [getChild(node, "left"), getChild(node, "right")];
    const place = target?.type === "expression_list" ? target.children[0] : target;
    const [table, ...key] = place?.text.endsWith("]") ? listNamed(place) : [];
    return value ? toRow(table, node, [...key, value]) : [];
  }
  if (!isCall(node)) return [];
  const [owner, call] = readChain(node).slice(-2);
  const args = call?.args ?? [];
  if (STORING.test(call?.name ?? "") && args.length === 2) return toRow(owner?.node, node, args);
  if (!owner?.name.endsWith("Map")) return [];
  if (call?.name !== "of") return args.flatMap((entry) => toRow(node, entry, listCells(entry)));
  return args.flatMap((key, index) => (index % 2 === 0 ? toRow(node, key, args.slice(index, index + 2)) : []));
}

/** The cells of a row that is an entry of a map, a list, or a record whose last field is the result. */
function listCells(row: SyntaxNode): SyntaxNode[] {
  const node = unwrapValue(row);
  const parts = listNamed(node).filter(({ field }) => field !== "type");
  const [only] = parts;
  if (only && parts.length === 1 && /^(array_element_initializer|composite_literal)$/.test(node.type))
    return listCells(only);
  if (ENTRY.test(node.type) || node.type === "assignment_expression") return parts;
  if (isCall(node)) return readChain(node).at(-1)?.args ?? [];
  return LIST.test(node.type) ? parts.map((cell) => (ENTRY.test(cell.type) && listNamed(cell).at(-1)) || cell) : [];
}

function readKey(cell: SyntaxNode, resolve: Resolve): Literal[] | undefined {
  const isBareWord = /^(property_identifier|hash_key_symbol)$/.test(cell.type);
  const literal = isBareWord ? ({ kind: "string", value: cell.text, node: cell } as const) : readLiteral(cell);
  return literal ? [literal] : readConstant(cell, resolve);
}

/** The code after a table that is used where it is written, as in `{ a: 1 }[key]`. */
function findIndex(table: SyntaxNode): string {
  const user = listAncestors(table).find(({ end }) => end > table.end + 1);
  const rest = user?.text.slice(table.end - user.start) ?? "";
  return /^\)?(\[|\.\w+\()[^\n\])]{0,60}/.exec(rest)?.[0] ?? "";
}

/** Returns a function that gives the first few look-ups in a table of some name, such as `TEXTS[status]`. */
function indexUses(root: SyntaxNode): (name: string) => string[] {
  let uses: Map<string, string[]> | undefined;
  return (name) => {
    if (uses) return uses.get(name) ?? [];
    uses = new Map();
    for (const use of findNodes(root, isName)) {
      const found = uses.get(use.text) ?? [];
      const index = found.length < 3 ? findIndex(use) : "";
      if (index) uses.set(use.text, [...found, index]);
    }
    return uses.get(name) ?? [];
  };
}
