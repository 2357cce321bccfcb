// Selects the tasks that `--only` names, and all the tasks that those need.
import { listSome } from "../base/text/clip.js";
import { suggest } from "../base/text/suggest.js";
import type { Problem } from "../documents/problems.js";
import type { Task } from "../model/task.js";
import type { TaskOrigin } from "./read.js";

export type TaskOutline = Pick<Task, "id" | "needs" | "dropped" | "omitted">;

interface Fault {
  cause: string;
  cure: string;
}

/**
 * Matches a name to a task's id, else to an item, a parent, a slug or a file, else to the start of exactly one of them.
 */
function findNamedTasks(
  name: string,
  tasks: readonly TaskOutline[],
  origins: readonly TaskOrigin[],
): TaskOutline[] | Fault {
  const lower = name.toLowerCase();
  const called = (test: (name: string) => boolean, pick: (origin?: TaskOrigin) => readonly string[]): TaskOutline[] =>
    tasks.filter(({ id }, at) => [id, ...pick(origins[at])].some((one) => test(one.toLowerCase())));
  const own = (origin?: TaskOrigin): readonly string[] =>
    origin?.items.flatMap(({ id, aliases = [] }) => [id, ...aliases]) ?? [];
  const exact = tasks.filter(({ id }) => id === name);
  const direct = exact.length > 0 ? exact : called((one) => one === lower, own);
  const under = called(
    (one) => one === lower,
    (origin) => origin?.items.flatMap(({ parents }) => parents ?? []) ?? [],
  );
  if (direct.length === 0 && under.length > 0) return under;
  const found = direct.length > 0 ? direct : called((one) => one.startsWith(lower), own);
  if (found.length === 1) return found;
  const ids = (found.length === 0 ? tasks : found).map(({ id }) => id);
  return found.length === 0
    ? { cause: `no task is called "${name}", or starts so`, cure: suggest(name, ids) }
    : { cause: `"${name}" could be ${listSome(ids, 20)}`, cure: "Give more of the id." };
}

/** Marks the tasks that are not asked for as omitted. */
export function keepOnly(
  tasks: TaskOutline[],
  origins: readonly TaskOrigin[],
  names: readonly string[],
): { tasks: TaskOutline[]; problems: Problem[] } {
  if (names.length === 0) return { tasks, problems: [] };
  const problems: Problem[] = [];
  const fault = ({ cause, cure }: Fault): number =>
    problems.push({ severity: "error", file: "--only", message: `${cause}. ${cure}`, cause });
  const wanted = new Set<TaskOutline>();
  for (const name of names) {
    const found = findNamedTasks(name, tasks, origins);
    if (!Array.isArray(found)) fault(found);
    else if (found.every(({ omitted }) => omitted === "dropped"))
      fault({ cause: `"${name}" is dropped (${found[0]?.dropped})`, cure: "Name another task." });
    else for (const task of found) wanted.add(task);
  }
  const byId = new Map(tasks.map((task) => [task.id, task]));
  for (const { needs, omitted } of wanted) {
    for (const need of omitted === undefined ? needs.flatMap((id) => byId.get(id) ?? []) : []) wanted.add(need);
  }
  return {
    tasks: tasks.map((task) => (wanted.has(task) ? task : { ...task, omitted: task.omitted ?? "only" })),
    problems,
  };
}
