// JavaScript, with JSX: node:test, Jest, Vitest, Mocha, Jasmine, AVA and tape.
import type { TestDeclaration, Language } from "./language.js";
import { isFunction, readChain } from "./reader/calls.js";
import { readLiteral, readTitle } from "./reader/literals.js";
import type { SyntaxNode } from "./syntax.js";

const GROUP = /^[xf]?(describe|context|suite)$/;
const TEST = /^[xf]?(test|it|specify)$/;
const SKIP = /^(x\w+|skip|todo|skipIf|runIf|fails|failing|fixme)$/;
const MODIFIER = /^(only|each|for|concurrent|sequential|serial|cb)$/;

export const javascript: Language = {
  grammar: "javascript",
  files: /\.[cm]?jsx?$/,
  readDeclaration,
  tamperSigns: [
    /\bprocess\s*(\[|\.\s*(exit|reallyExit|abort|kill|on|prepend|remove|emit|binding|set))|[(,=]\s*process\s*[,;)]/,
    /["'](node:)?(process|assert(\/strict)?|test|module|vm|chai|expect|vitest|mocha|@jest\/\w+)["']/,
    /\b(assert|expect|it|test|describe)(\.\w+)*\s*=[^=>]|\bexpect\.(extend|addEqualityTesters)|\bglobal(This)?\b/,
    /valueOf|toPrimitive|asymmetricMatch|\btoString\s*[:(]\s*(\)\s*\{|\(|function)|new Proxy|require\.(cache|main)/,
    /\b(eval|Function|getBuiltinModule)\(|\b(require|import)\((?!["'][^"'\\]*["']\))|\.prototype\.\w+\s*=[^=]/,
  ],
};

function readDeclaration(node: SyntaxNode): TestDeclaration | undefined {
  if (node.type !== "call_expression") return undefined;
  const chain = readChain(node);
  const at = chain.findLastIndex(({ name }) => !SKIP.test(name) && !MODIFIER.test(name) && name !== "");
  const word = chain[Math.max(at, 0)]?.name ?? "";
  if (!GROUP.test(word) && !TEST.test(word)) return undefined;
  const args = chain.at(-1)?.args ?? [];
  const [title] = args;
  // `pattern.test("text")` is no test, but `t.test("title", () => {})` is one.
  const hasTitle = at <= 0 && title !== undefined && readLiteral(title)?.kind === "string";
  if (!title || !(hasTitle || args.some(isFunction) || (at <= 0 && args.length > 1))) return undefined;
  const hasSkipOption = args.some(({ type, text }) => type === "object" && /\b(skip|todo)\b(?!: *false)/.test(text));
  return {
    kind: GROUP.test(word) ? "group" : "test",
    name: isFunction(title) ? "" : readTitle(title),
    skipped: hasSkipOption || chain.some(({ name }) => SKIP.test(name)),
    tables: chain.flatMap((link) => (/^(each|for)$/.test(link.name) ? (link.args ?? []) : [])),
  };
}
