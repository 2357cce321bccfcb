// Reads the rows of the tables that a test is run with.
import { type SyntaxNode, findNodes, getChild, listNamed } from "../syntax.js";
import type { Assertion } from "../test-file.js";
import { isCall, isFunction, readChain, unwrapValue } from "./calls.js";
import { readLiteral } from "./literals.js";
import { type Resolve, listIngredients } from "./values.js";

const LIST =
  /^(array|list|tuple|set|object|dictionary|hash|literal_value|token_tree|\w*array_initializer|(array|array_creation|tuple|initializer)_expression)$/;
const LOOP = /^(for|for_(in_|each_)?statement|foreach_statement|enhanced_for_statement|for_expression)$/;
const EXPECTED_KEY = /^["']?(want|exp|out|res)/i;
const TITLE_KEY = /^["']?(name|desc|description|title|id|msg|marks)["']?$/i;

/** Returns what a loop, or a call such as `forEach`, goes through. */
export function findLoopedValue(node: SyntaxNode): SyntaxNode | undefined {
  if (node.named && LOOP.test(node.type)) {
    const head = node.children.find(({ type }) => type === "range_clause") ?? node;
    return getChild(head, "right", "value") ?? (node.type === "foreach_statement" ? listNamed(node)[0] : undefined);
  }
  if (!isCall(node)) return undefined;
  const chain = readChain(node);
  return /^(forEach|each|each_pair)$/.test(chain.at(-1)?.name ?? "") ? chain.at(-2)?.node : undefined;
}

/** Finds the list that a table's expression stands for, as in `CASES`, `Object.entries(CASES)` or `cases.items()`. */
export function findList(table: SyntaxNode, resolve: Resolve, steps = 3): SyntaxNode | undefined {
  const node = unwrapValue(table);
  if (LIST.test(node.type)) return node;
  if (steps === 0) return undefined;
  const value = resolve({ ...node, text: readLiteral(node)?.value ?? node.text });
  if (value && isFunction(value)) return findNodes(getChild(value, "body") ?? value, ({ type }) => LIST.test(type))[0];
  if (value) return findList(value, resolve, steps - 1);
  for (const part of listNamed(node).slice(0, 3)) {
    const list = findList(part, resolve, steps - 1);
    if (list) return list;
  }
  return undefined;
}

export function readRow(node: SyntaxNode, resolve: Resolve): Assertion {
  const cells = listCells(node).filter((cell) => !TITLE_KEY.test(getKey(cell)));
  const named = cells.filter((cell) => EXPECTED_KEY.test(getKey(cell)));
  const wanted = named.length > 0 || cells.length < 2 ? named : cells.slice(-1);
  const expected = listIngredients(wanted, resolve);
  const { literals, names } = listIngredients(
    cells.filter((cell) => !wanted.includes(cell)),
    resolve,
  );
  return {
    kind: "row",
    node,
    inputs: literals,
    expected: expected.literals,
    expectedText: wanted.map(({ text }) => text).join(", "),
    expectedNames: [...expected.names, ...names].filter((name) => !name.endsWith(":")),
    calls: [],
    member: "",
  };
}

function getKey(cell: SyntaxNode): string {
  return getChild(cell, "key", "name")?.text ?? "";
}

/** An entry of a map is a row of its key and its value. If the value is a row itself, the key is only its title. */
function listCells(row: SyntaxNode): SyntaxNode[] {
  const node = unwrapValue(row);
  if (isCall(node)) return readChain(node).at(-1)?.args ?? [];
  const parts = listNamed(node).map(unwrapValue);
  const last = parts.at(-1);
  const isEntry = /^(pair|keyed_element|array_element_initializer|composite_literal)$/.test(node.type);
  if (isEntry && last && LIST.test(last.type) && node.type !== "pair") return listCells(last);
  if (isEntry) return parts.map((part) => ({ ...part, field: undefined }));
  return LIST.test(node.type) || node.type.endsWith("argument_list") ? parts : [node];
}
