// A syntax tree as plain data. services/parser makes it with tree-sitter, so node types are those of the grammars.

export interface SyntaxNode {
  type: string;
  /** Its role in its parent, such as `condition`, if the grammar names one. */
  field?: string;
  /** False for keywords, operators and punctuation. */
  named: boolean;
  text: string;
  /** Offsets into the file's text. */
  start: number;
  end: number;
  /** The line that it starts on, counted from 1. */
  line: number;
  parent?: SyntaxNode;
  /** Comments are left out. */
  children: SyntaxNode[];
}

/** Returns undefined if the file's grammar is not loaded, or if the file is too large or does not parse. */
export type Parse = (path: string, text: string) => SyntaxNode | undefined;

/** Puts `text` in the place of the characters from `start` to `end`. */
export interface SourceEdit {
  start: number;
  end: number;
  text: string;
}

/** Returns the first child that has one of these roles. */
export function getChild(node: SyntaxNode | undefined, ...fields: string[]): SyntaxNode | undefined {
  return node?.children.find(({ field }) => field !== undefined && fields.includes(field));
}

export function listNamed(node: SyntaxNode | undefined): SyntaxNode[] {
  return node?.children.filter(({ named }) => named) ?? [];
}

/** Visits a node and all below it in the order of the text. If `visit` returns false, the node's children are left out. */
export function walkSyntax(root: SyntaxNode, visit: (node: SyntaxNode) => boolean | void): void {
  const waiting = [root];
  for (let node; (node = waiting.pop());) {
    if (visit(node) !== false) for (const child of node.children.toReversed()) waiting.push(child);
  }
}

/** Lists the outermost nodes that match, the root included. */
export function findNodes(root: SyntaxNode, matches: (node: SyntaxNode) => boolean): SyntaxNode[] {
  const found: SyntaxNode[] = [];
  walkSyntax(root, (node) => {
    if (matches(node)) found.push(node);
    return found.at(-1) !== node;
  });
  return found;
}

/** Lists the nodes around this one, the nearest first, up to `limit` and without it. */
export function listAncestors(node: SyntaxNode, limit?: SyntaxNode): SyntaxNode[] {
  const ancestors: SyntaxNode[] = [];
  if (node === limit) return ancestors;
  for (let above = node.parent; above && above !== limit; above = above.parent) ancestors.push(above);
  return ancestors;
}

/** An edit that overlaps an earlier one is left out. */
export function applySourceEdits(text: string, edits: readonly SourceEdit[]): string {
  let [result, next] = ["", 0];
  for (const edit of edits.toSorted((a, b) => a.start - b.start)) {
    if (edit.start < next) continue;
    result += text.slice(next, edit.start) + edit.text;
    next = edit.end;
  }
  return result + text.slice(next);
}
