// Reducers for a plan that is read again or amended.
import type { Event } from "../../../src/events/schema.js";
import { withSuggestion } from "../../../src/model/suggestion.js";
import type { Task } from "../../../src/model/task.js";
import { getField } from "../../../src/state/amendment.js";
import { NOT_VALIDATED, type RunState, type TaskState, getAttempt, listTasks } from "../../../src/state/state.js";
import { findRow } from "../../../src/state/table.js";
import { replaceTasks } from "./indexes.js";
import { createTaskState } from "./task.js";

/**
 * Gives a task a new spec, plus the accepted amendments that the plan's text lacks.
 * A gate that is running, or whose result waits for the reviewer, is ordered again.
 */
function replaceSpec({ accepted }: RunState, task: TaskState, written: Task): TaskState {
  const own = accepted.filter((amendment) => amendment.task === task.id);
  const spec = own.reduce((sum, { suggestion }) => withSuggestion(sum, suggestion), written);
  const allowed = task.allowed + (task.supplied?.origin === "fork" ? 0 : spec.attempts - task.spec.attempts);
  const next = { ...task, spec, allowed };
  if (task.phase !== "validating" && task.phase !== "reviewing") return next;
  const job = task.phase === "validating" ? null : task.job;
  return { ...next, job, attempt: { ...getAttempt(task), gate: undefined } };
}

/** The plan's text was read again under a new config. The tasks that are not done take the new reading. */
export function applyReloadedConfig(before: RunState, { data }: Event<"config.reloaded">): RunState {
  const state = { ...before, settings: data.settings, resting: [] };
  const written = data.plan;
  const { tasks, ...plan } = written;
  const specs = new Map(tasks.map((spec) => [spec.id, spec]));
  const updated = listTasks(state).map((task) => {
    const spec = specs.get(task.id);
    if (!spec || task.phase === "done" || task.phase === "landing") return task;
    return replaceSpec(state, task, { ...spec, omitted: task.spec.omitted });
  });
  return replaceTasks({ ...state, plan, written }, updated);
}

/** What the run has done stays done, whatever the plan marks. Otherwise the plan says whether the task is run. */
function applyOmission(task: TaskState, before: TaskState): TaskState {
  const { spec } = task;
  if (before.phase === "done" && before.attempts > 0) {
    return { ...task, spec: { ...spec, omitted: spec.omitted === "removed" ? "removed" : undefined } };
  }
  if (spec.omitted === before.spec.omitted) return task;
  return { ...task, phase: createTaskState(spec).phase, heldUpBy: undefined, allowed: task.used + spec.attempts };
}

/** Gives the run a new text of its plan, which may be in another file. */
function replaceSource(state: RunState, source: RunState["started"]["source"]): RunState {
  const { rulebook } = state.settings;
  const guarded = [...new Set([...rulebook.guarded, source.path ?? []].flat())];
  const settings = { ...state.settings, rulebook: { ...rulebook, guarded } };
  return { ...state, started: { ...state.started, source }, settings };
}

/** Copies only the fields that the amendment changes. A removed task keeps its place in the record. */
function mergeAmendment(state: RunState, { data }: Event<"plan.amended">): RunState {
  const { tasks, ...plan } = data.plan;
  const changes = new Map(data.changes.map((change) => [change.task, change]));
  const listed = new Set(tasks.map(({ id }) => id));
  const change = (task: TaskState, spec: Task): TaskState =>
    applyOmission({ ...replaceSpec(state, task, spec), authorised: undefined }, task);

  const kept = tasks.map((spec): TaskState => {
    const [task, { kind, fields = [] } = {}] = [findRow(state.tasks, spec.id), changes.get(spec.id)];
    if (!task) return createTaskState(spec);
    if (kind === undefined) return { ...task, spec: { ...task.spec, items: spec.items } };
    const changed = Object.fromEntries(fields.map((field) => [field, getField(spec, field)]));
    return change(task, kind === "ADDED" ? spec : { ...task.spec, ...changed, items: spec.items });
  });
  const rest = listTasks(state)
    .filter(({ id }) => !listed.has(id))
    .map((task) => (changes.has(task.id) ? change(task, { ...task.spec, needs: [], omitted: "removed" }) : task));
  const { flags } = state.started;
  const started = { ...state.started, flags: data.only ? { ...flags, only: data.only } : flags };
  const { hidden } = state.settings;
  const settings = { ...state.settings, hidden: hidden && [...new Set([...hidden, data.source.file])] };
  const next = replaceSource({ ...state, started, settings, plan, written: data.plan }, data.source);
  const rows = [...kept, ...rest];
  // A gate that ran after another `setup` proves nothing.
  return replaceTasks(
    next,
    data.fields.includes("setup") ? rows.map((task) => replaceSpec(next, task, task.spec)) : rows,
  );
}

export function applyAmendedPlan(state: RunState, event: Event<"plan.amended">): RunState {
  const { criteria } = state;
  const renewed = event.data.fields.includes("kill_criteria");
  const due = event.data.plan.kill_criteria?.length ? criteria.due : [];
  const next = renewed ? { ...criteria, due, job: null, stale: true } : criteria;
  return mergeAmendment({ ...state, validation: NOT_VALIDATED, criteria: next }, event);
}

export function recordPinnedPlan(state: RunState, event: Event<"plan.pinned">): RunState {
  const { source, plan, written } = event.data;
  const accepted = state.accepted.filter(({ seq }) => !written.includes(seq));
  return { ...replaceSource(state, source), written: plan, accepted };
}

export function addAcceptedSuggestion(state: RunState, event: Event<"amendment.accepted">): RunState {
  const { seq, task = "", data } = event;
  return { ...state, accepted: [...state.accepted, { seq, task, suggestion: data.suggestion }] };
}
