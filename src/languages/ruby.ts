// Ruby: RSpec and Minitest.
import type { TestDeclaration, Language } from "./language.js";
import { readChain } from "./reader/calls.js";
import { readTitle } from "./reader/literals.js";
import { type SyntaxNode, getChild } from "./syntax.js";

const GROUP = /^[xf]?(describe|context|feature)$/;
const TEST = /^[xf]?(it|specify|example|scenario|test)$/;

export const ruby: Language = {
  grammar: "ruby",
  files: /\.rb$/,
  expectedFirst: true,
  readDeclaration,
  tamperSigns: [/\b(exit|at_exit|abort|RSpec|Minitest)\b|def (==|eql\?|assert)/],
};

function readDeclaration(node: SyntaxNode): TestDeclaration | undefined {
  const name = getChild(node, "name")?.text ?? "";
  if (node.type === "method") return name.startsWith("test_") ? { kind: "test", name } : undefined;
  if (node.type === "class") return /^Test|(Test|Spec)$/.test(name) ? { kind: "group", name } : undefined;
  if (node.type !== "call" || !getChild(node, "block")) return undefined;
  const { name: word = "", args: [title, ...options] = [] } = readChain(node).at(-1) ?? {};
  if (!GROUP.test(word) && !TEST.test(word)) return undefined;
  return {
    kind: GROUP.test(word) ? "group" : "test",
    name: title ? readTitle(title) : "",
    skipped: word.startsWith("x") || options.some(({ text }) => /^:?(skip|pending)\b/.test(text)),
  };
}
