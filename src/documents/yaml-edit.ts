import { type Node, type Pair, type YAMLMap, isMap, isNode, isScalar, isSeq, stringify } from "yaml";
import { present } from "../base/errors.js";
import { type Path, sameKey } from "./document.js";
import { type TextEdit, insertion } from "./edits.js";

/**
 * Returns the edits that set fields of the mapping at `path`, or undefined if it is an alias and so has no text of its
 * own.
 */
export function setInYaml(text: string, root: unknown, path: Path, fields: object): TextEdit[] | undefined {
  const owner = path.reduce(
    (node, key) => (isSeq(node) ? node.items[Number(key)] : isMap(node) && pairNamed(node, String(key))?.value),
    root,
  );
  if (!isMap(owner)) return undefined;
  return Object.entries(fields).flatMap(([name, value]: [string, unknown]) => {
    const pair = pairNamed(owner, name);
    return pair ? replace(text, pair, value) : add(text, owner, `${name}: ${inline(value)}`);
  });
}

function pairNamed(map: YAMLMap, name: string): Pair | undefined {
  return map.items.find(({ key }) => isScalar(key) && sameKey(String(key.value), name));
}

function inline(value: unknown): string {
  if (Array.isArray(value)) return `[${value.map(inline).join(", ")}]`;
  const plain = typeof value === "string" && /^[\w./][\w./*-]*$/.test(value) && stringify(value) === `${value}\n`;
  return plain ? value : JSON.stringify(value);
}

function rangeOf(node: unknown): [number, number, number] {
  return present((node as Node).range, "a YAML node's place");
}

/** Finds where a value's own text ends. A block's range also includes the newlines after it. */
function endOf(text: string, node: unknown): number {
  const last: unknown = isSeq(node) && !node.flow ? node.items.at(-1) : undefined;
  if (last) return endOf(text, last);
  let [, end] = rangeOf(node);
  while (/\s/.test(text.charAt(end - 1))) end--;
  return end;
}

function lineEnd(text: string, offset: number): number {
  const end = text.indexOf("\n", offset);
  return end < 0 ? text.length : end;
}

function lineUpTo(text: string, offset: number): string {
  return text.slice(text.lastIndexOf("\n", offset - 1) + 1, offset);
}

function add(text: string, map: YAMLMap, entry: string): TextEdit {
  const [first] = rangeOf(map.items[0]?.key);
  const simple = map.items.findLast(
    ({ key, value }) => isScalar(value) && !text.slice(rangeOf(key)[0], endOf(text, value)).includes("\n"),
  );
  const gap = map.flow ? ", " : `\n${" ".repeat(lineUpTo(text, first).length)}`;
  if (!simple) return insertion(first, entry + gap);
  const end = endOf(text, simple.value);
  return insertion(map.flow ? end : lineEnd(text, end), gap + entry);
}

function replace(text: string, { key, value: old }: Pair, value: unknown): TextEdit[] {
  const kept = isSeq(old) && Array.isArray(value) ? old.items : [];
  const last = kept.at(-1);
  if (isSeq(old) && Array.isArray(value) && last && kept.every((one, at) => isScalar(one) && one.value === value[at])) {
    const end = endOf(text, last);
    const indent = old.flow ? "" : " ".repeat(lineUpTo(text, rangeOf(old)[0]).length);
    return value
      .slice(kept.length)
      .map((added) =>
        old.flow
          ? insertion(end, `, ${inline(added)}`)
          : insertion(lineEnd(text, end), `\n${indent}- ${inline(added)}`),
      );
  }
  const [, keyEnd] = rangeOf(key);
  const end = isNode(old) ? Math.max(keyEnd, endOf(text, old)) : keyEnd;
  return [{ start: keyEnd, end, text: `: ${inline(value)}` }];
}
