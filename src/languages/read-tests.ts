// Reads one file's tests. The cost is linear in the size of the file.
import { addTo } from "../base/groups.js";
import { findLanguage } from "./index.js";
import type { TestDeclaration, Language } from "./language.js";
import { readAssertions, readLoneCall } from "./reader/assertions.js";
import { isCall, isFunction, readChain, unwrapValue } from "./reader/calls.js";
import { findList, findLoopedValue, readRow } from "./reader/rows.js";
import { type Bindings, type Resolve, createResolver, recordBinding } from "./reader/values.js";
import { type Parse, type SyntaxNode, getChild, listAncestors, listNamed, walkSyntax } from "./syntax.js";
import type { Assertion, TestCase, TestFile } from "./test-file.js";

const SKIPPING_CALL =
  /^(skip|skipTest|Skipf?|SkipNow|xfail|todo|pending|markTest(Skipped|Incomplete)|assume(True|False))$/;
const SKIPPING_OBJECT = /^(\$?this|self|[a-z]?t|ctx|context|pytest|Assumptions)$/;
const STATEMENT_HOLDER = /^(expression_statement|body_statement|block_body|arrow_function)$/;

interface Reading {
  language: Language;
  /** The tests and groups, by their nodes. */
  declarations: Map<SyntaxNode, TestDeclaration>;
  /** The variables and functions outside the tests. */
  shared: Bindings;
  /** The rows of each list, which many tests may share. */
  rows: Map<SyntaxNode, Assertion[]>;
}

/** Returns undefined for a file in no known language, and for one that does not parse. */
export function readTestFile(parse: Parse, path: string, text: string): TestFile | undefined {
  const language = findLanguage(path);
  const root = language && parse(path, text);
  if (!language || !root) return undefined;
  const reading: Reading = { language, declarations: new Map(), shared: new Map(), rows: new Map() };
  const helpers = readOutline(root, reading);
  const file: TestFile = { path, text, language, root, tests: [], regions: [] };

  for (const [node, declaration] of reading.declarations) {
    const around = listAncestors(node).reverse();
    const groups = around.flatMap((above) => reading.declarations.get(above) ?? []);
    if (groups.length === 0) file.regions.push({ start: declaration.start ?? node.start, end: node.end });
    if (declaration.kind === "group") continue;
    const all = [...groups, declaration];
    const tables = [
      ...around.flatMap((above) => findLoopedValue(above) ?? []),
      ...all.flatMap((one) => one.tables ?? []),
    ];
    const body = readBody(node, reading, tables, declaration.rows);
    const skipped = body.skipped || all.some((one) => one.skipped);
    const place = { groups: groups.map(({ name }) => name), path, line: node.line, node };
    file.tests.push({ kind: "test", name: declaration.name, ...place, ...body, skipped });
  }

  const ignored = new Set([...file.tests.map(({ node }) => node), ...helpers.keys()]);
  if (language.laterTestWins)
    file.tests = [...new Map(file.tests.map((test) => [[...test.groups, test.name].join(), test])).values()];
  for (const [node, name] of [...helpers, [root, path] as const]) {
    const body = readBody(node, reading, [], [], ignored);
    if (body.assertions.every(({ kind }) => kind === "call" || kind === "row")) continue;
    file.tests.push({
      kind: node === root ? "script" : "helper",
      name,
      groups: [],
      path,
      line: node.line,
      node,
      ...body,
    });
  }
  return file;
}

/** Records the declarations and the shared bindings. Returns the outermost named functions that are not tests. */
function readOutline(root: SyntaxNode, { language, declarations, shared }: Reading): Map<SyntaxNode, string> {
  const helpers = new Map<SyntaxNode, string>();
  let helperEnd = 0;
  walkSyntax(root, (node) => {
    if (!node.named) return false;
    const declaration = language.readDeclaration(node);
    if (declaration) declarations.set(node, declaration);
    if (declaration || node.start < helperEnd) return declaration?.kind !== "test";
    recordBinding(shared, node);
    const name = isFunction(node) ? (getChild(node, "name") ?? getChild(node.parent, "name", "left")) : undefined;
    if (name) {
      helpers.set(node, name.text.replace(/.*\./, ""));
      addTo(shared, name.text, node);
      helperEnd = node.end;
    }
    return true;
  });
  return helpers;
}

function readBody(
  root: SyntaxNode,
  reading: Reading,
  tables: SyntaxNode[],
  rows: SyntaxNode[] = [],
  ignored?: ReadonlySet<SyntaxNode>,
): Pick<TestCase, "assertions" | "skipped"> {
  const own: Bindings = new Map();
  const resolve = createResolver(own, reading.shared);
  const isInside = (node: SyntaxNode): boolean => node.named && (node === root || !ignored?.has(node));
  walkSyntax(root, (node) => {
    recordBinding(own, node);
    return isInside(node);
  });

  const assertions: Assertion[] = [];
  /** The earlier steps of a chain that has been read. */
  const steps = new Set<SyntaxNode>();
  let skipped = false;
  let assertionEnd = 0;
  walkSyntax(root, (node) => {
    if (!isInside(node)) return false;
    const looped = findLoopedValue(node);
    if (looped) tables.push(looped);
    const found = steps.has(node) ? undefined : readAssertions(node, reading.language, resolve);
    if (found) {
      assertions.push(...found);
      assertionEnd = Math.max(assertionEnd, node.end);
      for (const link of readChain(node)) steps.add(link.node);
    } else if (node !== root && node.start >= assertionEnd && !looped && (standsAlone(node) || makesBody(node, root))) {
      if (isSkip(node)) skipped = true;
      else assertions.push(readLoneCall(node, resolve));
    }
    return true;
  });
  const allRows = [
    ...rows.map((row) => readRow(row, resolve)),
    ...tables.flatMap((table) => listRows(table, reading, resolve)),
  ];
  return { assertions: [...assertions, ...allRows], skipped };
}

/** Whether it is a call whose result is not used, and that is given no function to run. */
function standsAlone(node: SyntaxNode): boolean {
  if (!isCall(node)) return false;
  const holder = node.parent && unwrapValue(node.parent) === node ? node.parent.parent : node.parent;
  return STATEMENT_HOLDER.test(holder?.type ?? "") && !readChain(node).at(-1)?.args?.some(isFunction);
}

/** Whether the call makes the test's function, as in `it("adds", checkSum(2, 3, 5))`. */
function makesBody(node: SyntaxNode, test: SyntaxNode): boolean {
  const args = node.parent?.parent === test && isCall(test) ? readChain(test).at(-1)?.args : undefined;
  return isCall(node) && args?.at(-1) === node && !readChain(node).at(-1)?.args?.some(isFunction);
}

function isSkip(call: SyntaxNode): boolean {
  const chain = readChain(call);
  return (
    SKIPPING_CALL.test(chain.at(-1)?.name ?? "") && (chain.length === 1 || SKIPPING_OBJECT.test(chain[0]?.name ?? ""))
  );
}

function listRows(table: SyntaxNode, { rows }: Reading, resolve: Resolve): Assertion[] {
  const list = findList(table, resolve);
  if (!list) return [];
  const read = rows.get(list) ?? listNamed(list).map((row) => readRow(row, resolve));
  rows.set(list, read);
  return read;
}
