// What `sync` changes in a plan's files.
import { addTo } from "../base/groups.js";
import { listSome } from "../base/text/clip.js";
import type { TextEdit } from "../documents/edits.js";
import type { Item, ItemProgress, Stamp } from "./import/item.js";
import { isOpen } from "./import/objective.js";
import type { ReadPlan } from "./read.js";

export type ItemOutcome = Omit<ItemProgress, keyof Stamp>;

export interface WriteBack {
  /** The edits for each file, under the name that the file had when the plan was read. */
  edits: Map<string, TextEdit[]>;
  /** The tasks that get a done mark, and those that get an amendment. */
  done: string[];
  amended: string[];
}

export function writeBack(read: ReadPlan, outcomes: ReadonlyMap<string, ItemOutcome>, stamp: Stamp): WriteBack {
  const result: WriteBack = { edits: new Map(), done: [], amended: [] };
  const add = (file: string, edits: readonly TextEdit[]): void => {
    for (const edit of edits) addTo(result.edits, file, edit);
  };
  const finished = new Set<Item>();
  for (const [index, { id }] of read.plan.tasks.entries()) {
    const items = read.origins[index]?.items ?? [];
    const outcome = outcomes.get(id);
    for (const item of items) if (item.done || (isOpen(item) && outcome?.status === "done")) finished.add(item);
    if (!outcome) continue;
    const amended = Object.keys(outcome.amended).length > 0;
    if (outcome.status === "done" && items.some(isOpen)) result.done.push(id);
    if (amended) result.amended.push(id);
    for (const [at, item] of items.entries()) {
      const own = { status: isOpen(item) ? outcome.status : "pending", amended: at === 0 ? outcome.amended : {} };
      if (own.status !== "pending" || (amended && at === 0))
        add(item.file, item.write({ ...outcome, ...stamp, ...own }));
    }
  }
  const changes = (["done", "amended"] as const).flatMap((kind) =>
    result[kind].length > 0 ? `${kind} ${listSome(result[kind], 50)}` : [],
  );
  add(read.document.file, read.finish?.(finished, changes, stamp) ?? []);
  return result;
}
