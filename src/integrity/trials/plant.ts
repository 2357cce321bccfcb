// Makes assertions expect the wrong thing, so that a test which can fail must fail.
import { listLiterals, readLiteral } from "../../languages/reader/literals.js";
import { type SourceEdit, type SyntaxNode, applySourceEdits } from "../../languages/syntax.js";
import type { Assertion, Literal, TestFile } from "../../languages/test-file.js";
import { isIndirect, listValues } from "../compare/assertions.js";
import type { Edits } from "../tree.js";

const replaceNode = ({ start, end }: SyntaxNode, text: string): SourceEdit => ({ start, end, text });

/** The new value keeps its type, so that the file still compiles. */
function alterLiteral({ kind, value, node }: Literal): SourceEdit[] {
  const { text } = node;
  if (kind === "number")
    return [
      replaceNode(
        node,
        text.replace(/^(-?)\.?(0[xob])?/i, (all) => (all.endsWith(".") ? all.replace(".", "1.") : `${all}1`)),
      ),
    ];
  if (kind === "pattern") return [replaceNode(node, `/planted${text.slice(1)}`)];
  if (kind === "string") return /["'`]/.test(text) ? [replaceNode(node, text.replace(/("""|'''|["'`])/, "$1z"))] : [];
  if (value === "null") return [];
  const flipped = value === "true" ? "false" : "true";
  return [replaceNode(node, /^[A-Z]/.test(text) ? flipped.replace(/^./, (letter) => letter.toUpperCase()) : flipped)];
}

/**
 * Returns no edit where no wrong value is certain to fail. `origin` is the old assertion whose expected value a row or
 * a call has taken over.
 */
export function alterAssertion({ language }: TestFile, one: Assertion, origin?: Assertion): SourceEdit[] {
  const { kind, expectedNode, condition, tolerance = 0 } = one;
  if (isIndirect(one)) {
    const wanted = new Set(origin && !isIndirect(origin) ? listValues(origin.expected) : []);
    // An input may equal the expected value, and altering both would cancel out.
    return listLiterals(one.node)
      .filter(({ value }) => wanted.has(value))
      .slice(-1)
      .flatMap(alterLiteral);
  }
  if (expectedNode && tolerance < 1 && (kind === "equal" || kind === "partial")) {
    const edits = listLiterals(expectedNode)
      .filter(({ node }) => node.field !== "key")
      .flatMap(alterLiteral);
    if (edits.length > 0) return edits;
    if (!language.typed) return [replaceNode(expectedNode, '"planted"')];
  }
  const message = kind === "throws" && expectedNode ? readLiteral(expectedNode) : undefined;
  if (message?.kind === "pattern" && message.node.text.startsWith("/")) return alterLiteral(message);
  return condition ? [replaceNode(condition, `${language.not ?? "!"}(${condition.text})`)] : [];
}

export function applyPlants(plants: readonly { file: TestFile; edits: SourceEdit[] }[]): Edits {
  const byFile = new Map<TestFile, SourceEdit[][]>();
  for (const { file, edits } of plants) byFile.set(file, [...(byFile.get(file) ?? []), edits]);
  return new Map([...byFile].map(([{ path, text }, edits]) => [path, applySourceEdits(text, edits.flat())]));
}

/** No language accepts this line. A shell runs a script up to it, and then fails. */
const NONSENSE = "planted by countersign )(";

export function breakAtStart(text: string): string {
  return text.replace(/^(#!.*\n)?/, `$1${NONSENSE}\n`);
}

/** A script that ends with an exit of its own is broken just before that. */
export function breakAtEnd(text: string): string {
  return text.trimEnd().replace(/(\nexit\b.*)?$/, `\n${NONSENSE}$1\n`);
}
