// Keeps the lists that let `decide` and `owed` do their work without walking every task.
import { mapDependents } from "../../../src/plan/graph.js";
import { copyRun } from "../../../src/state/copies.js";
import { type RunState, type TaskPhase, type TaskState, getTask } from "../../../src/state/state.js";
import { createTable, getRowAt, replaceRow } from "../../../src/state/table.js";

const QUEUED = new Set<TaskPhase>(["validating", "landing"]);
const ACTIVE = new Set<TaskPhase>([
  "proposing",
  "reviewing",
  "auditing",
  "executing",
  "proving",
  "challenging",
  "refused",
  ...QUEUED,
]);
const STARTABLE = new Set<TaskPhase>(["pending", "cleared"]);

function isReady(state: RunState, task: TaskState): boolean {
  if (!STARTABLE.has(task.phase)) return false;
  // The last need to be done is usually the last listed.
  return task.spec.needs.findLast((id) => getTask(state, id).phase !== "done") === undefined;
}

function setMembership<T>(list: readonly T[], item: T, wanted: boolean): readonly T[] {
  const index = list.indexOf(item);
  if (wanted) return index < 0 ? [...list, item] : list;
  return index < 0 ? list : list.toSpliced(index, 1);
}

/** A task joins the landing queue at its end, or at its front if it has the turn. */
function updateQueue(queued: readonly string[], task: TaskState): readonly string[] {
  const wanted = QUEUED.has(task.phase);
  if (wanted && task.attempt?.turn && !queued.includes(task.id)) return [task.id, ...queued];
  return setMembership(queued, task.id, wanted);
}

/** Replaces one task, and updates the lists that depend on its phase. */
export function replaceTask(state: RunState, task: TaskState): RunState {
  const before = getRowAt(state.tasks, task.position);
  const next = copyRun(state, { tasks: replaceRow(state.tasks, task.position, task) });
  if (before?.phase === task.phase) return next;

  const touched = task.phase === "done" || before?.phase === "done" ? (state.dependents.get(task.id) ?? []) : [];
  const rechecked = [task, ...touched.map((id) => getTask(next, id))];
  const joining = rechecked.filter((one) => isReady(next, one)).map(({ position }) => position);
  let ready = setMembership(state.ready, task.position, false);
  if (before?.phase === "done") ready = ready.filter((position) => !rechecked.some((one) => one.position === position));
  return copyRun(next, {
    ready: joining.length > 0 ? [...ready, ...joining].sort((a, b) => a - b) : ready,
    active: setMembership(state.active, task.id, ACTIVE.has(task.phase)),
    clashed: setMembership(state.clashed, task.id, task.conflicts > 0 && STARTABLE.has(task.phase)),
    queue: { ...state.queue, tasks: updateQueue(state.queue.tasks, task) },
  });
}

/** Replaces all tasks, and builds the lists again. */
export function replaceTasks(state: RunState, list: readonly TaskState[]): RunState {
  const rows = list.map((task, position) => ({ ...task, position }));
  const next = { ...state, tasks: createTable(rows), dependents: mapDependents(rows.map(({ spec }) => spec)) };
  const listInPhases = (ids: readonly string[], phases: Set<TaskPhase>): string[] => {
    const now = rows.filter(({ phase }) => phases.has(phase)).map(({ id }) => id);
    return [...new Set([...ids.filter((id) => now.includes(id)), ...now])];
  };
  return {
    ...next,
    ready: rows.filter((task) => isReady(next, task)).map(({ position }) => position),
    active: listInPhases(state.active, ACTIVE),
    queue: { ...state.queue, tasks: listInPhases(state.queue.tasks, QUEUED) },
  };
}
