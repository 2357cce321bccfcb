import { type Node, type Pair, type YAMLMap, isMap, isNode, isScalar, isSeq, stringify } from "yaml";
import { requireDefined } from "../base/errors.js";
import { type Path, isSameKey } from "./document.js";
import { type TextEdit, insertAt } from "./edits.js";

/**
 * Returns the edits that set fields of the mapping at `path`, or undefined if it is an alias and so has no text of its
 * own.
 */
export function setInYaml(text: string, root: unknown, path: Path, fields: object): TextEdit[] | undefined {
  const owner = path.reduce(
    (node, key) => (isSeq(node) ? node.items[Number(key)] : isMap(node) && findPair(node, String(key))?.value),
    root,
  );
  if (!isMap(owner)) return undefined;
  return Object.entries(fields).flatMap(([name, value]: [string, unknown]) => {
    const pair = findPair(owner, name);
    return pair ? replace(text, pair, value) : add(text, owner, `${name}: ${formatInline(value)}`);
  });
}

function findPair(map: YAMLMap, name: string): Pair | undefined {
  return map.items.find(({ key }) => isScalar(key) && isSameKey(String(key.value), name));
}

function formatInline(value: unknown): string {
  if (Array.isArray(value)) return `[${value.map(formatInline).join(", ")}]`;
  const plain = typeof value === "string" && /^[\w./][\w./*-]*$/.test(value) && stringify(value) === `${value}\n`;
  return plain ? value : JSON.stringify(value);
}

function getRange(node: unknown): [number, number, number] {
  return requireDefined((node as Node).range, "a YAML node's place");
}

/** Finds where a value's own text ends. A block's range also includes the newlines after it. */
function findEnd(text: string, node: unknown): number {
  const last: unknown = isSeq(node) && !node.flow ? node.items.at(-1) : undefined;
  if (last) return findEnd(text, last);
  let [, end] = getRange(node);
  while (/\s/.test(text.charAt(end - 1))) end--;
  return end;
}

function findLineEnd(text: string, offset: number): number {
  const end = text.indexOf("\n", offset);
  return end < 0 ? text.length : end;
}

function sliceLineUpTo(text: string, offset: number): string {
  return text.slice(text.lastIndexOf("\n", offset - 1) + 1, offset);
}

function add(text: string, map: YAMLMap, entry: string): TextEdit {
  const [first] = getRange(map.items[0]?.key);
  const simple = map.items.findLast(
    ({ key, value }) => isScalar(value) && !text.slice(getRange(key)[0], findEnd(text, value)).includes("\n"),
  );
  const gap = map.flow ? ", " : `\n${" ".repeat(sliceLineUpTo(text, first).length)}`;
  if (!simple) return insertAt(first, entry + gap);
  const end = findEnd(text, simple.value);
  return insertAt(map.flow ? end : findLineEnd(text, end), gap + entry);
}

function replace(text: string, { key, value: old }: Pair, value: unknown): TextEdit[] {
  const kept = isSeq(old) && Array.isArray(value) ? old.items : [];
  const last = kept.at(-1);
  if (isSeq(old) && Array.isArray(value) && last && kept.every((one, at) => isScalar(one) && one.value === value[at])) {
    const end = findEnd(text, last);
    const indent = old.flow ? "" : " ".repeat(sliceLineUpTo(text, getRange(old)[0]).length);
    return value
      .slice(kept.length)
      .map((added) =>
        old.flow
          ? insertAt(end, `, ${formatInline(added)}`)
          : insertAt(findLineEnd(text, end), `\n${indent}- ${formatInline(added)}`),
      );
  }
  const [, keyEnd] = getRange(key);
  const end = isNode(old) ? Math.max(keyEnd, findEnd(text, old)) : keyEnd;
  return [{ start: keyEnd, end, text: `: ${formatInline(value)}` }];
}
