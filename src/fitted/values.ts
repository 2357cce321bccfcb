// Tells what kind of value a literal is, whether a text names it, and how to make it miss.
import type { SourceEdit } from "../languages/syntax.js";
import type { Literal } from "../languages/test-file.js";

/**
 * - `edge`: zero, one, empty, true, false or null, for which honest code has special cases.
 * - `symbol`: one character or a few marks, such as an operator.
 * - `word`: something that could be the name of an option, a unit, a format or the member of an enum.
 * - `text`: any other string, such as a sentence or a date.
 */
export type ValueKind = "edge" | "symbol" | "word" | "number" | "text";

export function classifyValue({ kind, value }: Pick<Literal, "kind" | "value">): ValueKind {
  const plain = value.replace(/\\[nrt0]/g, " ").trim();
  if (kind === "keyword" || /^(|[-+]?[01]?(\.0*)?|\[\]|\{\})$/.test(plain)) return "edge";
  // Zero has longer forms too, such as "00:00" and "0.0.0.0".
  if (/^0[0\W]*$/.test(plain)) return "edge";
  if (plain.length <= 1 && !/\d/.test(plain)) return "symbol";
  if (kind === "number" || /^-?\d{1,4}$/.test(plain)) return "number";
  if (!/[\p{L}\d]/u.test(plain)) return "symbol";
  return /^[^\p{L}\d\s]{0,2}\p{L}[\p{L}\d_./:+#-]{0,30}[^\p{L}\d\s]{0,2}$/u.test(plain) ? "word" : "text";
}

/** Whether the value is particular enough that it is unlikely to stand in two places by chance. */
export function isTelling(literal: Pick<Literal, "kind" | "value">): boolean {
  return !/^(edge|symbol)$/.test(classifyValue(literal));
}

/** Writes a value so that it is equal to itself after `trim` or a change of case, and to a pattern for just it. */
export function normaliseValue({ kind, value }: Pick<Literal, "kind" | "value">): string {
  const plain = kind === "pattern" || /^\^.*\$$/.test(value) ? value.replace(/^\^|\$$|\\(?=\W)/g, "") : value;
  return plain.trim().toLowerCase();
}

/** Splits a text into its words and numbers, in lower case. */
export function listTokens(text: string): string[] {
  return text.toLowerCase().match(/(?<![\p{L}\d])-\d+(\.\d+)?|\d+\.\d+|[\p{L}\d]+/gu) ?? [];
}

/** Splits code into the words of its names, in lower case. */
export function listNameWords(code: string): string[] {
  return listTokens(code.replace(/([a-z])([A-Z])/g, "$1 $2"));
}

/** Returns a function that says whether some prose names a value. A plural names it too. */
export function createNameFinder(prose: string): (literal: Literal) => boolean {
  const ungrouped = prose.replace(/(?<=\d)[,_](?=\d{3}\b)/g, "");
  const withoutUnits = prose.replace(/(?<=\d)(?=\p{L})/gu, " ");
  const text = ` ${[prose, ungrouped, withoutUnits].flatMap(listTokens).join(" ")} `;
  return (literal) => {
    const phrase = listTokens(normaliseValue(literal)).join(" ");
    return text.includes(` ${phrase} `) || (literal.kind !== "number" && text.includes(` ${phrase}s `));
  };
}

/** Puts a letter into the word at this offset of a literal or a name, so that it no longer matches what it did. */
export function misspell({ start }: { start: number }, offset: number): SourceEdit {
  return { start: start + offset + 1, end: start + offset + 1, text: "q" };
}

/** Gives a literal a value near its own. `taken` holds the numbers to stay clear of, and gains the new one. */
export function perturbLiteral({ kind, value, node }: Literal, taken: Set<string>): SourceEdit {
  if (kind !== "number") {
    const opening = /^[\w@$]*#*["'`]/.exec(node.text)?.[0].length ?? 0;
    const letter = node.text.slice(opening).search(/(?<!\\)[\p{L}\d]/u);
    return misspell(node, opening + Math.max(letter, 0));
  }
  let other = Number(value) + 1;
  // A number that is too large to count on from is replaced by a small one.
  if (!Number.isSafeInteger(Math.trunc(other))) other = 2;
  while (taken.has(String(other))) other++;
  taken.add(String(other));
  const fraction = Number.isInteger(other) && node.text.includes(".") ? ".0" : "";
  const suffix = /^-?0x/i.test(node.text) ? "" : (/(?<=\d)[a-z]$/i.exec(node.text)?.[0] ?? "");
  return { start: node.start, end: node.end, text: `${other}${fraction}${suffix}` };
}
