// Go: the package testing, and testify. Subtests are read as part of the test that runs them.
import type { Language } from "./language.js";
import { getChild } from "./syntax.js";

export const go: Language = {
  grammar: "go",
  files: /\.go$/,
  expectedFirst: true,
  typed: true,
  readDeclaration(node) {
    if (node.type !== "function_declaration" && node.type !== "method_declaration") return undefined;
    const name = getChild(node, "name")?.text ?? "";
    return /^(Test|Fuzz|Example)(?![a-z]|Main$)/.test(name) ? { kind: "test", name } : undefined;
  },
  tamperSigns: [/\b(Exit|Goexit|TestMain|recover)\b|func init\(\)|"testing"|\bsyscall\.|\) (Equal|Is)\(|go:linkname/],
};
