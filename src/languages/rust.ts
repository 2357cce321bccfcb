// Rust: cargo test, with rstest and test-case.
import type { TestDeclaration, Language } from "./language.js";
import { type SyntaxNode, findNodes, getChild } from "./syntax.js";

const TEST = /^#\[(\w+::)*(test|rstest|test_case|quickcheck)\b/;
const ONLY_FOR_TESTS = /^#\[cfg\((all\()?test\b/;

export const rust: Language = {
  grammar: "rust",
  files: /\.rs$/,
  typed: true,
  readDeclaration,
  // The grammar leaves a macro's arguments unparsed. Without its `!`, an assertion is read as a call.
  prepare: (text) => text.replace(/\b(assert(?:_eq|_ne)?)!\(/g, "$1 ("),
  inlineTests: /#\[(cfg\(.*\btest|(\w+::)*test\b)/,
  docExamples: /^[ \t]*\/\/[/!].*\bassert.*/gm,
  tamperSigns: [/\b_?exit\b|macro_rules!\s*(assert|panic)|\bas\s+assert|PartialEq(<.*>)?\s+for|set_hook|\bctor\b/],
};

const attributesByItem = new WeakMap<SyntaxNode, SyntaxNode[]>();

/** Attributes stand before their item, as its siblings. Those of all the siblings are sorted in one pass. */
function listAttributes(item: SyntaxNode): SyntaxNode[] {
  let attributes: SyntaxNode[] = [];
  for (const sibling of attributesByItem.has(item) ? [] : (item.parent?.children ?? [])) {
    attributesByItem.set(sibling, attributes);
    attributes = sibling.type === "attribute_item" ? [...attributes, sibling] : [];
  }
  return attributesByItem.get(item) ?? [];
}

function readDeclaration(node: SyntaxNode): TestDeclaration | undefined {
  if (!/^(function_item|mod_item|use_declaration)$/.test(node.type)) return undefined;
  const attributes = listAttributes(node);
  const has = (pattern: RegExp): boolean => attributes.some(({ text }) => pattern.test(text));
  const holdsTests = node.type === "mod_item" && /#\[(\w+::)*test\]/.test(node.text);
  if (!has(TEST) && !has(ONLY_FOR_TESTS) && !holdsTests) return undefined;
  return {
    kind: has(TEST) ? "test" : "group",
    name: getChild(node, "name")?.text ?? "",
    start: attributes[0]?.start,
    skipped: has(/^#\[(ignore|should_panic)/),
    rows: attributes
      .filter(({ text }) => /^#\[(test_)?case\b/.test(text))
      .flatMap((attribute) => findNodes(attribute, ({ type }) => type === "token_tree")),
  };
}
