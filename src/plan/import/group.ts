// Groups items into tasks. The groups never depend on what is done, so a task keeps its id while its boxes get ticked.
import { addTo } from "../../base/groups.js";
import { BULLET } from "../markdown/lines.js";
import type { Item, Notes } from "./item.js";

/** An item of up to this many steps is too small to start an agent for it alone. */
const SMALL_ITEM_STEPS = 3;
const MOST_STEPS = 8;
const CHARS_PER_STEP = 250;
/** How far to look for the item that runs a failing test again. */
const LOOKAHEAD_ITEMS = 5;

export interface Batch {
  items: Item[];
  parallel?: string;
  /** Whether the batch joins failing tests with the work that makes them pass. */
  testFirst?: boolean;
}

function weighItem({ text }: Item): number {
  const bullets = text.split("\n").filter((line, at) => at > 0 && BULLET.test(line.trim()) && !/^\W*_/.test(line));
  return Math.max(1 + bullets.length, Math.ceil(text.length / CHARS_PER_STEP));
}

/** Moves each item after any later item that, according to the prose, it follows. */
export function orderItems(items: readonly Item[], notes: Notes): Item[] {
  const known = new Set(items.map(({ id }) => id));
  const unmet = new Map<Item, number>();
  const waiting = new Map<string, Item[]>();
  const placed = new Set<string>();
  const ordered: Item[] = [];
  for (const item of items) {
    const later = [...new Set(item.after)].filter((id) => known.has(id) && !placed.has(id) && id !== item.id);
    for (const id of later) addTo(waiting, id, item);
    if (later.length > 0) unmet.set(item, later.length);
    const ready = later.length === 0 ? [item] : [];
    for (const next of ready) {
      ordered.push(next);
      placed.add(next.id);
      if (unmet.delete(next)) notes.assume(`${next.id} is moved behind ${next.after?.join(", ")}, which it depends on`);
      for (const other of waiting.get(next.id) ?? [])
        if (unmet.set(other, (unmet.get(other) ?? 0) - 1).get(other) === 0) ready.push(other);
    }
  }
  const [stuck] = unmet.keys();
  if (!stuck) return ordered;
  notes.warn(stuck, `the dependencies of ${stuck.id} lead in a circle, so the file's own order is kept.`);
  return [...items];
}

export function writesTests(title: string): boolean {
  return /^write\b.*\btests?\b/i.test(title);
}

/** Finds the end of the work that makes the failing tests at `from` pass. */
function endOfTestFirst(items: readonly Item[], from: number): number {
  let first = from;
  while (items[first]?.failing) first++;
  const fits = (item?: Item): boolean => item !== undefined && !item.failing && !item.fields.human_gate;
  if (!fits(items[first])) return first;
  // More tests may come between the failing ones and the work that makes them pass.
  while (writesTests(items[first]?.title ?? "") && fits(items[first + 1])) first++;
  let end = first + 1;
  while (fits(items[end]) && items[end]?.group && items[end]?.group === items[first]?.group) end++;
  const commands = items.slice(from, first).flatMap(({ failing }) => failing ?? []);
  for (let at = first; at < first + LOOKAHEAD_ITEMS && fits(items[at]); at++) {
    if (commands.some((command) => items[at]?.fields.gate?.includes(command))) return Math.max(end, at + 1);
  }
  return end;
}

export function groupIntoBatches(items: readonly Item[]): Batch[] {
  const batches: Batch[] = [];
  let [at, weight] = [0, 0];
  for (let item = items[at]; item; item = items[at]) {
    if (item.failing) {
      const end = endOfTestFirst(items, at);
      batches.push({ items: items.slice(at, end), testFirst: true });
      at = end;
      continue;
    }
    const open = batches.at(-1);
    const last = open?.items.at(-1);
    const own = weighItem(item);
    const related = item.group && last?.group === item.group && !last.fields.human_gate && !item.fields.human_gate;
    const beside = item.parallel !== undefined && open?.parallel === item.parallel;
    const small = beside
      ? own <= SMALL_ITEM_STEPS && weight <= SMALL_ITEM_STEPS
      : own <= SMALL_ITEM_STEPS || weight <= SMALL_ITEM_STEPS;
    // A larger item would lose its parallel mark if it were joined to another.
    const costly =
      !beside &&
      ((item.parallel !== undefined && own > SMALL_ITEM_STEPS) ||
        (open?.parallel !== undefined && weight > SMALL_ITEM_STEPS && batches.at(-2)?.parallel === open.parallel));
    if (open && !open.testFirst && related && small && !costly && weight + own <= MOST_STEPS) {
      open.items.push(item);
      if (!beside) open.parallel = undefined;
      weight += own;
    } else {
      batches.push({ items: [item], parallel: item.parallel });
      weight = own;
    }
    at++;
  }
  return batches;
}
