// Loads tree-sitter and its grammars when they are first needed, and turns its trees into plain data.
import { createRequire } from "node:module";
import v8 from "node:v8";
import type * as TreeSitter from "@vscode/tree-sitter-wasm";
import { findLanguage } from "../../src/languages/index.js";
import type { Parse, SyntaxNode } from "../../src/languages/syntax.js";

const PACKAGE = "@vscode/tree-sitter-wasm";
/** A larger file was not written by hand. */
const MOST_CHARS = 2 << 20;
/** Deeper nesting could overflow the stack of code that reads the tree. */
const MOST_DEPTH = 500;

// The package finds its WebAssembly beside itself, so it is loaded from where it is installed and never bundled.
const loadInstalled = createRequire(import.meta.url);
let runtime: Promise<typeof TreeSitter> | undefined;
const parsers = new Map<string, Promise<TreeSitter.Parser>>();

async function startRuntime(): Promise<typeof TreeSitter> {
  // Node would otherwise optimise each grammar in the background, which takes seconds and delays the exit.
  v8.setFlagsFromString("--liftoff-only");
  const treeSitter = loadInstalled(PACKAGE) as typeof TreeSitter;
  await treeSitter.Parser.init();
  return treeSitter;
}

async function createParser(grammar: string): Promise<TreeSitter.Parser> {
  const { Language, Parser } = await (runtime ??= startRuntime());
  const language = await Language.load(loadInstalled.resolve(`${PACKAGE}/wasm/tree-sitter-${grammar}.wasm`));
  return new Parser().setLanguage(language);
}

/** Returns a function that parses files in the languages of these paths. Each grammar is loaded once in a process. */
export async function loadParser(paths: Iterable<string>): Promise<Parse> {
  const ready = new Map<string, TreeSitter.Parser>();
  for (const path of paths) {
    const grammar = findLanguage(path)?.grammar;
    if (grammar === undefined || ready.has(grammar)) continue;
    const parser = parsers.get(grammar) ?? createParser(grammar);
    parsers.set(grammar, parser);
    ready.set(grammar, await parser);
  }
  return (path, text) => {
    const language = findLanguage(path);
    if (!language || text.length > MOST_CHARS) return undefined;
    const tree = ready.get(language.grammar)?.parse(language.prepare?.(text) ?? text);
    if (!tree) return undefined;
    const cursor = tree.walk();
    try {
      return tree.rootNode.hasError ? undefined : copyTree(cursor, text);
    } finally {
      // WebAssembly's memory is not collected.
      cursor.delete();
      tree.delete();
    }
  };
}

function copyNode(cursor: TreeSitter.TreeCursor, text: string, parent?: SyntaxNode): SyntaxNode {
  const { nodeType: type, nodeIsNamed: named, startIndex: start, endIndex: end } = cursor;
  const [field, line] = [cursor.currentFieldName ?? undefined, cursor.startPosition.row + 1];
  const node = { type, field, named, text: text.slice(start, end), start, end, line, parent, children: [] };
  if (!type.endsWith("comment")) parent?.children.push(node);
  return node;
}

function copyTree(cursor: TreeSitter.TreeCursor, text: string): SyntaxNode | undefined {
  const root = copyNode(cursor, text);
  for (let node = root, depth = 0; depth < MOST_DEPTH;) {
    if (cursor.gotoFirstChild()) {
      node = copyNode(cursor, text, node);
      depth++;
      continue;
    }
    while (!cursor.gotoNextSibling()) {
      if (!cursor.gotoParent() || !node.parent) return root;
      node = node.parent;
      depth--;
    }
    node = copyNode(cursor, text, node.parent);
  }
  return undefined;
}
