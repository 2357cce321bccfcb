// An imported plan's items are grouped into tasks anew at each reading, so an amendment can put work that has landed
// and work that nobody has done under one id.
import { groupBy } from "../base/groups.js";
import type { Plan, Task } from "../model/task.js";
import { type RunState, listTasks } from "./state.js";
import { findRow } from "./table.js";

type Item = Task["items"][number];

export interface Regrouping {
  /** The task's unticked items that this run has done, under whatever task. */
  landed: Item[];
  /** Whether it has an item that the run has not done, and that is more than a rewording. */
  fresh: boolean;
}

const getItemKey = ({ id, title }: Item): string => `${id}\n${title}`;

/** Returns a function that says which items of a task, in a new reading of the plan, the run has done. */
export function createRegroupingFinder(state: RunState, now: Plan): (task: Task) => Regrouping {
  if (state.started.source.format === "native") return () => ({ landed: [], fresh: false });
  const done = listTasks(state).flatMap(({ phase, attempts, spec }) =>
    phase === "done" && attempts > 0 ? spec.items : [],
  );
  const [keys, titles] = [new Set(done.map(getItemKey)), new Set(done.map(({ title }) => title))];
  const uses = groupBy(
    now.tasks.flatMap(({ items }) => items),
    ({ title }) => title,
  );
  // An item that was only renumbered is known by its title, unless others have that too.
  const isLanded = (item: Item): boolean =>
    keys.has(getItemKey(item)) || (titles.has(item.title) && uses.get(item.title)?.length === 1);

  return ({ id, items }) => {
    const earlier = findRow(state.tasks, id);
    const had = earlier?.phase === "done" ? earlier.spec.items : [];
    const isReworded = (item: Item): boolean => had.some((old) => old.id === item.id && !uses.has(old.title));
    const open = items.filter((item) => !item.done);
    const known = new Set(had.map(getItemKey));
    return {
      landed: open.filter(isLanded),
      fresh: open.some((item) => !isLanded(item) && !isReworded(item) && !known.has(getItemKey(item))),
    };
  };
}
