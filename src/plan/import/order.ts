// Works out what each task needs: what the source says, or else every task before it.
import { mapDependents } from "../graph.js";
import type { Batch } from "./group.js";
import type { Item, Notes } from "./item.js";

/** Wider runs of parallel tasks are cut, so that the number of needs stays linear in the number of tasks. */
const MOST_IN_PARALLEL = 16;

export interface Placed extends Batch {
  id: string;
  /** Whether some of its items are still to be done. */
  open: boolean;
}

export function deriveNeeds(batches: readonly Placed[], notes: Notes): string[][] {
  const homes = new Map(
    batches.flatMap((batch, at) => batch.items.map((item) => [item.id, { item, batch, at }] as const)),
  );
  /**
   * These are the open tasks that no other waits for yet. Waiting for a done task does not cover the tasks before it.
   */
  const loose = new Set<string>();
  let stage = { parallel: undefined as string | undefined, size: 0, needs: [] as string[] };
  const ahead = new Set<string>();
  let implied = false;

  function mentioned(item: Item, at: number): string[] {
    return (item.after ?? []).flatMap((id) => {
      const home = homes.get(id);
      if (item.done || item.dropped !== undefined || home?.item.done) return [];
      if (!home)
        notes.warn(
          item,
          `${item.id} depends on ${id}, which this plan does not define. Only its place in the file counts.`,
        );
      else if (home.item.dropped !== undefined)
        notes.warn(item, `${item.id} depends on ${id}, which is skipped. It runs without it.`);
      else if (home.at < at) return home.batch.id;
      return [];
    });
  }

  const all = batches.map((batch, at) => {
    const stated = batch.items.flatMap(({ needs }) => needs ?? []).map((id) => homes.get(id)?.batch.id ?? id);
    const needs = new Set(batch.items.length > 1 ? stated.filter((id) => id !== batch.id) : stated);
    if (batch.items.some((item) => item.needs === undefined) && batch.open) {
      if (batch.parallel === undefined || batch.parallel !== stage.parallel || stage.size >= MOST_IN_PARALLEL) {
        stage = { parallel: batch.parallel, size: 0, needs: [...loose] };
      }
      stage.size++;
      for (const id of [...stage.needs, ...batch.items.flatMap((item) => mentioned(item, at))]) needs.add(id);
      implied ||= needs.size > 0;
    }
    if (batch.open) {
      for (const id of needs) loose.delete(id);
      // A task that needs a later task must not also be needed by it.
      if (stated.some((id) => (homes.get(id)?.at ?? 0) > at || ahead.has(id))) ahead.add(batch.id);
      else loose.add(batch.id);
    }
    return [...needs];
  });
  if (implied)
    notes.assume("Where the plan names no dependency and no parallel mark, a task waits for those before it");
  return all;
}

/** Defers each item that needs a deferred one. */
export function deferDependents(items: readonly Item[]): void {
  const byId = new Map(items.map((item) => [item.id, item]));
  const dependents = mapDependents(items.map(({ id, needs = [] }) => ({ id, needs })));
  const deferred = items.filter(({ dropped }) => dropped?.toLowerCase().endsWith("deferred"));
  for (const { id } of deferred) {
    for (const item of (dependents.get(id) ?? []).flatMap((name) => byId.get(name) ?? [])) {
      if (item.done || item.dropped !== undefined) continue;
      item.dropped = `it needs ${id}, which is deferred`;
      deferred.push(item);
    }
  }
}
