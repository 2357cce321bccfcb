// Restores single tables of a TOML file. The result is used in a trial only, so its comments and layout do not matter.
import { isDeepStrictEqual } from "node:util";
import { parse, stringify } from "smol-toml";

type TomlTable = Record<string, unknown>;
/** The tables under one heading: none, one, or several for a heading such as `[[test]]`. */
export type TomlSection = TomlTable[];
type Chooser = (name: string, old: TomlSection, now: TomlSection) => boolean;

function isTomlTable(value: unknown): value is TomlTable {
  return typeof value === "object" && value !== null && !Array.isArray(value) && !(value instanceof Date);
}

/** Returns undefined if the text is not TOML. Integers are read as BigInt, so that `1` and `1.0` stay distinct. */
export function parseToml(text: string): TomlTable | undefined {
  try {
    return parse(text, { integersAsBigInt: true });
  } catch {
    return undefined;
  }
}

/** Returns undefined if the library refuses the table, as it does when tables are nested very deeply. */
function writeToml(table: TomlTable): string | undefined {
  try {
    return stringify(table, { numbersAsFloat: true });
  } catch {
    return undefined;
  }
}

/** No real config nests this deep. What lies deeper is treated as a value, which bounds the recursion. */
const MOST_LEVELS = 20;

const toSection = (value: unknown): TomlSection => [value].flat().filter(isTomlTable);

/** The tables without the tables inside them, which have headings of their own. */
function keepOwnValues(value: unknown): TomlSection {
  if (!isTomlTable(value)) return toSection(value);
  return [Object.fromEntries(Object.entries(value).filter(([, inner]) => toSection(inner).length === 0))];
}

function restoreTable(old: unknown, now: unknown, keys: readonly string[], choose: Chooser): unknown {
  const [was, is] = [keepOwnValues(old), keepOwnValues(now)];
  const chosen = choose(keys.join("."), was, is) && !isDeepStrictEqual(was, is);
  const [oldTable = {}, newTable = {}] = [old, now].map((value) => (isTomlTable(value) ? value : undefined));
  const kept = chosen ? old : now;
  if ((kept !== undefined && !isTomlTable(kept)) || keys.length === MOST_LEVELS) return kept;

  const inner = Object.keys({ ...newTable, ...oldTable })
    .filter((key) => toSection(oldTable[key]).length + toSection(newTable[key]).length > 0)
    .map((key) => [key, restoreTable(oldTable[key], newTable[key], [...keys, key], choose)] as const);
  if (!chosen && inner.every(([key, value]) => value === newTable[key])) return now;
  const remaining = inner.filter(([, value]) => value !== undefined);
  if (kept === undefined && remaining.length === 0) return undefined;
  return { ...keepOwnValues(kept)[0], ...Object.fromEntries(remaining) };
}

/**
 * Returns the new text with the old tables in place of those that `choose` picks by their dotted names. That is `after`
 * itself if none of them changed, and undefined if either text is not TOML.
 */
export function restoreTomlTables(before: string, after: string, choose: Chooser): string | undefined {
  const [old, now] = [parseToml(before), parseToml(after)];
  if (!old || !now) return undefined;
  const restored = restoreTable(old, now, [], choose);
  return restored === now ? after : writeToml(restored as TomlTable);
}
