import type { TextEdit } from "./edits.js";
import type { Problem } from "./problems.js";

export type Path = readonly PropertyKey[];

/**
 * A parsed file that can say where each value stood. In YAML and JSON every scalar is kept as the text that was typed,
 * so that `id: 1.10` and `gate: true` mean what they say; the schemas in `fields.ts` read numbers and booleans from it.
 */
export interface Document {
  file: string;
  value: unknown;
  /** The line of the value at `path`, or else of the nearest one around it. */
  lineOf(path: Path): number | undefined;
  /** The file of the value at `path`, when the document is made from several. */
  fileOf?(path: Path): string | undefined;
  /** The edits that set fields of the mapping at `path`, and leave all else as it is. */
  set?(path: Path, fields: object): TextEdit[];
}

export function createProblem(document: Document, path: Path, message: string): Problem {
  return { severity: "error", file: document.fileOf?.(path) ?? document.file, line: document.lineOf(path), message };
}

export function isRecord(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

/** Whether two keys differ only in letter case and separators. */
export function isSameKey(one: string, other: string): boolean {
  const normalise = (key: string): string => key.toLowerCase().replace(/[-_ ]/g, "");
  return one === other || (Math.abs(one.length - other.length) < 4 && normalise(one) === normalise(other));
}

/** Returns a function that gives the line, from 1, of an offset in the text. */
export function createLineFinder(text: string): (offset: number) => number {
  let starts: number[] | undefined;
  return (offset) => {
    starts ??= [0, ...Array.from(text.matchAll(/\n/g), (match) => match.index + 1)];
    let [low, high] = [0, starts.length];
    while (high - low > 1) {
      const middle = (low + high) >> 1;
      if ((starts[middle] ?? 0) <= offset) low = middle;
      else high = middle;
    }
    return low + 1;
  };
}
