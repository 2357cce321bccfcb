// How a run takes over another reading of its plan.
import type { Event } from "../../../src/events/schema.js";
import { withSuggestion } from "../../../src/model/suggestion.js";
import type { Plan, Task } from "../../../src/model/task.js";
import { fieldOf } from "../../../src/state/amendment.js";
import { type RunState, type TaskState, attemptOf, tasksOf } from "../../../src/state/state.js";
import { rowNamed } from "../../../src/state/table.js";
import { withTasks } from "./indexes.js";
import { newTask } from "./task-record.js";

/** The task with another spec, and the accepted amendments that the plan's text lacks. A gate in flight is ordered again. */
function withSpec({ accepted }: RunState, task: TaskState, written: Task): TaskState {
  const own = accepted.filter((amendment) => amendment.task === task.id);
  const spec = own.reduce((sum, { suggestion }) => withSuggestion(sum, suggestion), written);
  const allowed = task.allowed + (task.supplied?.origin === "fork" ? 0 : spec.attempts - task.spec.attempts);
  const next = { ...task, spec, allowed };
  if (task.phase !== "validating") return next;
  return { ...next, job: null, attempt: { ...attemptOf(task), gate: undefined } };
}

/** The same text under another config: the tasks that are not done take it over. */
export function reread(state: RunState, written: Plan): RunState {
  const { tasks, ...plan } = written;
  const specs = new Map(tasks.map((spec) => [spec.id, spec]));
  const updated = tasksOf(state).map((task) => {
    const spec = specs.get(task.id);
    if (!spec || task.phase === "done" || task.phase === "landing") return task;
    return withSpec(state, task, { ...spec, omitted: task.spec.omitted });
  });
  return withTasks({ ...state, plan, written }, updated);
}

/** What the run has done stays done, whatever the plan marks. Otherwise the plan says whether the task is run. */
function withOmission(task: TaskState, before: TaskState): TaskState {
  const { spec } = task;
  if (before.phase === "done" && before.attempts > 0) {
    return { ...task, spec: { ...spec, omitted: spec.omitted === "removed" ? "removed" : undefined } };
  }
  if (spec.omitted === before.spec.omitted) return task;
  return { ...task, phase: newTask(spec).phase, heldUpBy: undefined, allowed: task.used + spec.attempts };
}

/** The run with another text of its plan, which may be in another file. */
export function withSource(state: RunState, source: RunState["started"]["source"]): RunState {
  const { rulebook } = state.settings;
  const guarded = [...new Set([...rulebook.guarded, source.path ?? []].flat())];
  const settings = { ...state.settings, rulebook: { ...rulebook, guarded } };
  return { ...state, started: { ...state.started, source }, settings };
}

/** Only the fields that the amendment changes are taken over. A removed task keeps its place in the record. */
export function amended(state: RunState, { data }: Event<"plan.amended">): RunState {
  const { tasks, ...plan } = data.plan;
  const changes = new Map(data.changes.map((change) => [change.task, change]));
  const listed = new Set(tasks.map(({ id }) => id));
  const change = (task: TaskState, spec: Task): TaskState =>
    withOmission({ ...withSpec(state, task, spec), authorised: undefined }, task);

  const kept = tasks.map((spec): TaskState => {
    const [task, { kind, fields = [] } = {}] = [rowNamed(state.tasks, spec.id), changes.get(spec.id)];
    if (!task) return newTask(spec);
    if (kind === undefined) return { ...task, spec: { ...task.spec, items: spec.items } };
    const changed = Object.fromEntries(fields.map((field) => [field, fieldOf(spec, field)]));
    return change(task, kind === "ADDED" ? spec : { ...task.spec, ...changed, items: spec.items });
  });
  const rest = tasksOf(state)
    .filter(({ id }) => !listed.has(id))
    .map((task) => (changes.has(task.id) ? change(task, { ...task.spec, needs: [], omitted: "removed" }) : task));
  const { flags } = state.started;
  const started = { ...state.started, flags: data.only ? { ...flags, only: data.only } : flags };
  const { hidden } = state.settings;
  const settings = { ...state.settings, hidden: hidden && [...new Set([...hidden, data.source.file])] };
  const next = withSource({ ...state, started, settings, plan, written: data.plan }, data.source);
  const rows = [...kept, ...rest];
  // A gate that ran after another `setup` proves nothing.
  return withTasks(next, data.fields.includes("setup") ? rows.map((task) => withSpec(next, task, task.spec)) : rows);
}
