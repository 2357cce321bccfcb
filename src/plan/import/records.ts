// What the readers of JSON plans share. Keys are matched whatever their letter case and their separators.
import { type Document, type Path, isRecord, isSameKey } from "../../documents/document.js";
import type { TextEdit } from "../../documents/edits.js";
import { refuse } from "../../documents/problems.js";
import { readStatusField } from "./files-and-status.js";
import type { Item, Notes } from "./item.js";

/** Returns the first of these keys that the record has, as the record spells it. */
export function findKey(record: unknown, ...names: string[]): string | undefined {
  const keys = isRecord(record) ? Object.keys(record) : [];
  return names.map((name) => keys.find((key) => isSameKey(key, name))).find((key) => key !== undefined);
}

export function findValue(record: unknown, ...names: string[]): unknown {
  const key = findKey(record, ...names);
  return key !== undefined && isRecord(record) ? record[key] : undefined;
}

/** Turns any value into text for an agent. */
export function toText(value: unknown): string {
  if (typeof value === "string") return value.trim();
  const nested = (held: unknown): string => toText(held).replaceAll("\n", "\n  ");
  if (Array.isArray(value)) return value.map((entry) => `- ${nested(entry)}`).join("\n");
  const entries = Object.entries(isRecord(value) ? value : {}).filter(([, held]) => toText(held) !== "");
  return entries.map(([key, held]) => `${key}:${typeof held === "string" ? " " : "\n  "}${nested(held)}`).join("\n");
}

/** Reads a list of texts. A single text counts as a list of one. */
export function toTexts(value: unknown): string[] {
  return (Array.isArray(value) ? value : [value]).map((entry) => toText(entry).trim()).filter((text) => text !== "");
}

/** Reads ids from a list, or from one text with commas. */
export function readIds(value: unknown): string[] {
  return toTexts(value).flatMap((text) => (Array.isArray(value) ? text : text.split(",").map((id) => id.trim())));
}

/** Where `sync` keeps amended fields for which the format has no key. */
const AMENDED = "countersign";
const BOOKKEEPING = /(?:At|_at|Date|_date)$|^(?:parentId|countersign)$/;

/** One object of a plan's list. */
export class Row {
  readonly place: Pick<Item, "id" | "file" | "line">;
  readonly #taken = new Set<string>();

  constructor(
    readonly document: Document,
    readonly path: Path,
    readonly record: Record<string, unknown>,
  ) {
    const id = toText(this.take("id", "step_id", "story_id")).trim() || String(Number(path.at(-1)) + 1);
    this.take("status");
    this.place = { id, file: document.file, line: document.lineOf(path) };
  }

  has(...names: string[]): boolean {
    return findKey(this.record, ...names) !== undefined;
  }

  /** Reads a key, and leaves it out of `rest`. */
  take(...names: string[]): unknown {
    this.#taken.add(findKey(this.record, ...names) ?? "");
    return findValue(this.record, ...names);
  }

  /** Returns the keys that were not read, with their values, so that the agent gets the item's full text. */
  rest(): string[] {
    return Object.entries(this.record)
      .filter(([key, value]) => !this.#taken.has(key) && !BOOKKEEPING.test(key) && toText(value).trim() !== "")
      .map(([key, value]) => `${key}:\n${toText(value)}`);
  }

  /** The part of an item that every format reads alike. Its text is made of `parts`. */
  describe(title: string, parts: readonly string[], notes: Notes): Omit<Item, "write"> {
    const state = readStatusField(toText(this.take("status")), this.place, notes);
    const text = parts.filter(Boolean).join("\n\n");
    return { ...this.place, title, text, ...state, fields: {}, amended: this.amended };
  }

  get amended(): Item["amended"] {
    const held = this.record[AMENDED];
    return isRecord(held) ? held : undefined;
  }

  /**
   * Sets the format's own keys. An amended field that `homes` lists is written to the first of its keys that the row
   * has.
   */
  write(own: object, amended: Record<string, unknown> = {}, homes: Record<string, string[]> = {}): TextEdit[] {
    const [fields, others]: [Record<string, unknown>, Record<string, unknown>] = [{ ...own }, {}];
    for (const [field, value] of Object.entries(amended)) {
      const key = this.amended?.[field] === undefined ? findKey(this.record, ...(homes[field] ?? [])) : undefined;
      if (key === undefined) others[field] = value;
      else fields[key] = value;
    }
    if (Object.keys(others).length > 0) fields[AMENDED] = { ...this.amended, ...others };
    return this.document.set?.(this.path, fields) ?? [];
  }
}

/** The objects of the list at `path`. */
export function readRows(document: Document, path: Path, list: unknown, notes: Notes): Row[] {
  const name = String(path.at(-1) ?? "the plan");
  if (!Array.isArray(list))
    refuse(document.file, `${name} must be a list. Put square brackets around it.`, document.lineOf(path));
  return list.flatMap((record: unknown, at) => {
    if (isRecord(record) && Object.keys(record).length > 0) return new Row(document, [...path, at], record);
    notes.refuse(
      { file: document.file, line: document.lineOf([...path, at]) },
      `entry ${at + 1} of ${name} is not an object with fields. Give it an id and a title, or remove it.`,
    );
    return [];
  });
}

/** Warns of other lists beside the one that was read, if their entries look like tasks. */
export function reportOtherLists(document: Document, read: string, notes: Notes): void {
  for (const [key, list] of Object.entries(isRecord(document.value) ? document.value : {})) {
    if (
      key === read ||
      !Array.isArray(list) ||
      !list.some((entry) => findKey(entry, "id") && findKey(entry, "passes", "status", "acceptance_criteria"))
    )
      continue;
    notes.warn(
      { file: document.file, line: document.lineOf([key]) },
      `"${key}" looks like a list of tasks and was not read. Move them to "${read}" to run them.`,
    );
  }
}
