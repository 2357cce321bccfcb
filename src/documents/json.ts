import {
  type Node,
  type ParseError,
  createScanner,
  findNodeAtLocation,
  parseTree,
  printParseErrorCode,
} from "jsonc-parser";
import { LIMITS } from "../base/limits.js";
import { type Document, createLineFinder } from "./document.js";
import { setInJson } from "./json-edit.js";
import { refuse } from "./problems.js";
import { requireFewTokens } from "./size.js";
import { type TextRange, normaliseSyntaxSpaces } from "./spaces.js";

function* listTokens(text: string): Generator<TextRange> {
  const scanner = createScanner(text, true);
  for (scanner.scan(); scanner.getTokenOffset() < text.length; scanner.scan())
    yield [scanner.getTokenOffset(), scanner.getPosition()];
}

function* findStrings(text: string): Generator<TextRange> {
  for (const token of listTokens(text)) if (text[token[0]] === '"') yield token;
}

/** Reads JSON, with comments and trailing commas allowed. */
export function parseJson(file: string, saved: string): Document {
  requireFewTokens(file, saved, listTokens);
  const text = normaliseSyntaxSpaces(saved, findStrings);
  const lineAt = createLineFinder(text);
  const refuseTooDeep = (): never => refuse(file, `this is nested more than ${LIMITS.documentDepth} deep. Flatten it.`);
  const errors: ParseError[] = [];
  let root: Node | undefined;
  try {
    root = parseTree(text, errors, { allowTrailingComma: true });
  } catch (error) {
    if (error instanceof RangeError) refuseTooDeep();
    throw error;
  }
  // Later errors mostly follow from the first.
  const [first] = errors;
  if (first) {
    const cause = printParseErrorCode(first.error).replace(/\B[A-Z]/g, " $&");
    const near = JSON.stringify(text.slice(first.offset, first.offset + 20).split("\n")[0]);
    refuse(
      file,
      `not valid JSON: ${cause.toLowerCase()} at ${near}. Check quotes, commas and brackets.`,
      lineAt(first.offset),
    );
  }

  function valueOf(node: Node | undefined, depth: number): unknown {
    if (depth > LIMITS.documentDepth) refuseTooDeep();
    if (node === undefined || node.type === "null") return undefined;
    if (node.type === "string") return node.value;
    if (node.type === "array") return node.children?.map((child) => valueOf(child, depth + 1));
    if (node.type !== "object") return text.slice(node.offset, node.offset + node.length);
    const entries = new Map<string, unknown>();
    for (const { children: [key, value] = [], offset } of node.children ?? []) {
      const name = String(key?.value);
      if (entries.has(name)) refuse(file, `"${name}" is given twice. Keep one.`, lineAt(offset));
      entries.set(name, valueOf(value, depth + 1));
    }
    return Object.fromEntries(entries);
  }

  return {
    file,
    value: valueOf(root, 0),
    set: (path, fields) => setInJson(text, root, path, fields),
    lineOf(path) {
      for (let length = path.length; root && length >= 0; length--) {
        const node = findNodeAtLocation(root, path.slice(0, length) as (string | number)[]);
        if (node) return lineAt(node.parent?.type === "property" ? node.parent.offset : node.offset);
      }
      return undefined;
    },
  };
}
