// PHP: PHPUnit and Pest.
import type { TestDeclaration, Language } from "./language.js";
import { readAnnotated } from "./reader/annotations.js";
import { readChain } from "./reader/calls.js";
import { readTitle } from "./reader/literals.js";
import type { SyntaxNode } from "./syntax.js";

export const php: Language = {
  grammar: "php",
  files: /\.php$/,
  testFiles: /Test\.php$/,
  expectedFirst: true,
  // Annotations in a comment are not in the tree, so `@test` is rewritten as the attribute of the same length.
  prepare: (text) => text.replaceAll("/** @test */", "#[Test]     "),
  readDeclaration: (node) =>
    readPestCall(node) ??
    readAnnotated(node, { test: /^Test\b/, testName: /^test/, table: /^DataProvider\b/, row: /^TestWith\b/ }),
  tamperSigns: [/\b(exit|die)\b|register_shutdown_function|PHPUnit|__toString/],
};

function readPestCall(node: SyntaxNode): TestDeclaration | undefined {
  if (!node.type.endsWith("call_expression")) return undefined;
  const [first, ...rest] = readChain(node);
  const [title, body] = first?.args ?? [];
  if (!first || !title || !body || !/^(it|test|describe)$/.test(first.name)) return undefined;
  return {
    kind: first.name === "describe" ? "group" : "test",
    name: readTitle(title),
    skipped: rest.some(({ name }) => /^(skip|todo)/.test(name)),
    tables: rest.flatMap(({ name, args = [] }) => (name === "with" ? args : [])),
  };
}
