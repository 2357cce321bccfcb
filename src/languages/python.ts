// Python: pytest and unittest.
import type { TestDeclaration, Language } from "./language.js";
import { readChain } from "./reader/calls.js";
import { type SyntaxNode, getChild, listNamed } from "./syntax.js";

export const python: Language = {
  grammar: "python",
  files: /\.py$/,
  testFiles: /(^|\/)conftest\.py$/,
  readDeclaration,
  docExamples: /^[ \t]*>>> .*(\n(?![ \t]*("""|'''|$)).*)*/gm,
  laterTestWins: true,
  not: "not ",
  tamperSigns: [
    /\b(_?exit|quit|abort|kill|execv\w*|exec|eval)\(|\b_exit\b|SystemExit|\batexit\b|excepthook|set(trace|profile)/,
    /\b(_?pytest|unittest|SkipTest|TestCase|builtins|__import__|import_module)\b|sys\.modules|\b[gs]etattr\(\s*(os|sys)\b/,
    /__(eq|ne|contains|bool)__|\bANY\b|Mock\(|\.assert\w*\s*=[^=]|def (assert[A-Z]\w*|run|fail)\(self|\btype\(["']/,
  ],
};

function readDeclaration(node: SyntaxNode): TestDeclaration | undefined {
  const definition = node.type === "decorated_definition" ? getChild(node, "definition") : node;
  if (!definition || node.parent?.type === "decorated_definition") return undefined;
  const name = getChild(definition, "name")?.text ?? "";
  const isTest = definition.type === "function_definition" && name.startsWith("test");
  const isGroup = definition.type === "class_definition" && /\bdef test/.test(definition.text);
  if (!isTest && !isGroup) return undefined;
  const marks = listNamed(node)
    .filter(({ type }) => type === "decorator")
    .flatMap((decorator) => listNamed(decorator).flatMap(readChain));
  if (marks.some((mark) => mark.name === "fixture")) return undefined;
  return {
    kind: isTest ? "test" : "group",
    name,
    skipped: marks.some((mark) => /^(skip|xfail|expectedFailure)/.test(mark.name)),
    tables: marks.flatMap((mark) =>
      /^(parametrize|expand)$/.test(mark.name) ? (mark.args?.slice(0, 2).at(-1) ?? []) : [],
    ),
  };
}
