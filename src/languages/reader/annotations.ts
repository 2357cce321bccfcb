// Reads the tests of languages in which a test is an annotated method of a class.
import type { TestDeclaration } from "../language.js";
import { type SyntaxNode, findNodes, getChild, listNamed } from "../syntax.js";

/** Each pattern but `testName` is tried on an annotation without its `@` or its brackets. */
interface Annotations {
  test: RegExp;
  /** Matches the name of a method that is a test without an annotation. */
  testName?: RegExp;
  skip?: RegExp;
  /** Its argument is a table, or names the method that gives one. */
  table?: RegExp;
  /** Its arguments are one row. */
  row?: RegExp;
}

export function readAnnotated(node: SyntaxNode, patterns: Annotations): TestDeclaration | undefined {
  const isClass = node.type === "class_declaration";
  if (!isClass && node.type !== "method_declaration") return undefined;
  const annotations = node.children
    .filter(({ type }) => type === "modifiers" || type === "attribute_list")
    .flatMap((list) => findNodes(list, ({ type }) => /^(attribute|(marker_)?annotation)$/.test(type)));
  const select = (pattern?: RegExp): SyntaxNode[] =>
    annotations.filter(({ text }) => pattern?.test(text.replace(/^@?(\w+\.)*/, "")));
  const listArguments = (pattern?: RegExp): SyntaxNode[] => select(pattern).flatMap((one) => listNamed(one).slice(1));
  const name = getChild(node, "name")?.text ?? "";
  if (!isClass && select(patterns.test).length === 0 && !patterns.testName?.test(name)) return undefined;
  return {
    kind: isClass ? "group" : "test",
    name,
    skipped: select(patterns.skip).length > 0,
    tables: listArguments(patterns.table).flatMap(listNamed),
    rows: listArguments(patterns.row),
  };
}
