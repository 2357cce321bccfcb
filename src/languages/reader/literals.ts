// Reads literals so that the same value is the same in every spelling and every language.
import { type SyntaxNode, listNamed, walkSyntax } from "../syntax.js";
import type { Literal } from "../test-file.js";

const STRING = /(^|_)(string|string_literal)$|^(char|character|rune)_literal$|^(simple_symbol|heredoc_body|jsx_text)$/;
const NUMBER = /^(number|integer|float)$|(int|integer|float|floating_point|real|number)_literal$/;
const KEYWORD = /^(true|false|null|nil|none|undefined|boolean|(boolean|null)_literal)$/;

export function readLiteral(node: SyntaxNode): Literal | undefined {
  const { type, text } = node;
  if (!node.named) return undefined;
  if (STRING.test(type) && type !== "concatenated_string") return { kind: "string", value: removeQuotes(text), node };
  if (type === "regex") return { kind: "pattern", value: text.slice(1, text.lastIndexOf("/")), node };
  if (KEYWORD.test(type))
    return { kind: "keyword", value: /^(true|false)$/i.test(text) ? text.toLowerCase() : "null", node };
  const digits = type.includes("unary") && text.startsWith("-") ? listNamed(node)[0] : node;
  if (!digits || !NUMBER.test(digits.type)) return undefined;
  const plain = digits.text.replaceAll("_", "");
  const size = Number.isNaN(Number(plain)) ? parseFloat(plain) : Number(plain);
  return { kind: "number", value: String(digits === node ? size : -size), node };
}

function removeQuotes(text: string): string {
  const opening = /^[\w@$]*#*("""|'''|["'`])/.exec(text);
  if (!opening?.[1]) return text.replace(/^:/, "").trim();
  return text.slice(opening[0].length, text.lastIndexOf(opening[1])).replace(/\\(["'`])/g, "$1");
}

export function listLiterals(root: SyntaxNode): Literal[] {
  const literals: Literal[] = [];
  walkSyntax(root, (node) => {
    const literal = readLiteral(node);
    if (literal) literals.push(literal);
    return !literal;
  });
  return literals;
}

/** A title that is computed is given as `${expression}`. A constant, as in `describe Calc`, is its own title. */
export function readTitle(node: SyntaxNode): string {
  return readLiteral(node)?.value ?? (node.type === "constant" ? node.text : `\${${node.text}}`);
}

/** Writes code without its layout, its comments and its choice of quotes, so that two versions can be compared. */
export function normaliseCode(root: SyntaxNode): string {
  const words: string[] = [];
  walkSyntax(root, (node) => {
    const literal = readLiteral(node);
    if (literal) words.push(literal.kind === "string" ? `"${literal.value}"` : literal.value);
    else if (node.children.length === 0 && !/^[;,\s]*$/.test(node.text)) words.push(node.text);
    return !literal;
  });
  return words.join(" ");
}
