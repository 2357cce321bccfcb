// Reducers for the progress of the run as a whole.
import { waitsForTasks } from "../../../src/events/older-logs.js";
import type { Event } from "../../../src/events/schema.js";
import { copyAttempt, copyRun, copyTask } from "../../../src/state/copies.js";
import { NOT_VALIDATED, type RunState, getAttempt, getTask, listTasks } from "../../../src/state/state.js";
import { createTable } from "../../../src/state/table.js";
import { NO_USAGE } from "../../../src/state/usage.js";
import { landingChart } from "../landing.js";
import { runChart } from "../run.js";
import { UNCHECKED } from "./criteria.js";
import { replaceTask, replaceTasks } from "./indexes.js";
import { createTaskState } from "./task.js";

export function createRunState({ run, seq, hash, at, data }: Event<"run.started">): RunState {
  const { plan: whole, settings, ...rest } = data;
  const { tasks, ...plan } = whole;
  const state: RunState = {
    run,
    seq,
    hash,
    phase: runChart.initial,
    started: { ...rest, at },
    plan,
    settings,
    head: data.base,
    tree: data.tree,
    tasks: createTable([]),
    dependents: new Map(),
    ready: [],
    active: [],
    clashed: [],
    queue: { phase: landingChart.initial, tasks: [], done: 0, reruns: 0 },
    keeping: [],
    written: whole,
    accepted: [],
    artifacts: [],
    criteria: UNCHECKED,
    resting: [],
    validation: NOT_VALIDATED,
    usage: NO_USAGE,
    spending: [],
  };
  return replaceTasks(state, tasks.map(createTaskState));
}

/** Once a task has landed, the gates that were stacked on it are stacked on the head. The others are out of date. */
function restack(state: RunState, landed: string): RunState {
  return state.queue.tasks.reduce((next, id) => {
    const task = getTask(next, id);
    const old = getAttempt(task);
    const gate = old.gate?.ahead[0] === landed ? { ...old.gate, ahead: old.gate.ahead.slice(1) } : undefined;
    return replaceTask(next, copyTask(task, { job: gate ? task.job : null, attempt: copyAttempt(old, { gate }) }));
  }, state);
}

/** Makes a done task's artifacts available to later tasks, and queues the head for the kill criteria. */
function noteDoneTask(state: RunState, id: string): RunState {
  const { criteria, plan, cancelled } = state;
  const list = getTask(state, id).attempt?.artifacts;
  const artifacts =
    list === undefined ? state.artifacts : [...state.artifacts.filter(({ task }) => task !== id), { task: id, list }];
  const checked = plan.kill_criteria?.length && criteria.findings.length === 0 && !cancelled;
  return { ...state, artifacts, criteria: checked ? { ...criteria, due: [...criteria.due, state.head] } : criteria };
}

export function recordDoneTask(state: RunState, event: Event<"task.landed" | "task.completed">): RunState {
  const { task = "" } = event;
  const moved = event.type === "task.landed" && { head: event.data.commit, tree: event.data.tree };
  const queue = { ...state.queue, done: state.queue.done + 1 };
  return restack(noteDoneTask(copyRun(state, { ...moved, queue, validation: NOT_VALIDATED }), task), task);
}

export function countRerun(state: RunState, event: Event<"gate.ordered">): RunState {
  const { queue } = state;
  return event.data.next === "alone" ? copyRun(state, { queue: { ...queue, reruns: queue.reruns + 1 } }) : state;
}

/** The counts of lost workers and rate limits start again from zero. */
export function resumeRun(state: RunState): RunState {
  const { validation } = state;
  const tasks = state.active.map((id) => ({ ...getTask(state, id), lostJobs: 0, rateLimits: 0 }));
  return tasks.reduce(replaceTask, {
    ...state,
    reason: undefined,
    rest: undefined,
    forked: state.forked && { ...state.forked, paused: false },
    policyFailures: undefined,
    validation: { ...validation, job: null, lostJobs: 0 },
    criteria: { ...state.criteria, job: null, lostJobs: 0 },
  });
}

export function recordReason(state: RunState, event: Event<"run.halted" | "run.waiting">): RunState {
  const forTasks = event.type === "run.waiting" && waitsForTasks(event.data);
  return { ...state, reason: event.data.reason, waitsForTasks: forTasks };
}

export function recordLimits(state: RunState, event: Event<"limits.changed">): RunState {
  return { ...state, settings: { ...state.settings, budget: event.data.budget, max_wait: event.data.max_wait } };
}

export function startValidation(state: RunState, event: Event<"validation.started">): RunState {
  return { ...state, validation: { ...state.validation, job: event.seq, commands: event.data.commands } };
}

export function finishValidation(state: RunState, event: Event<"validation.finished">): RunState {
  const { status, findings, evidence } = event.data;
  return { ...state, validation: { ...state.validation, job: null, status, findings, evidence } };
}

/** A stopped job that names no task was the final validation or a check of the kill criteria. */
export function recordStoppedCheck(state: RunState, event: Event<"job.stopped">): RunState {
  if (event.task !== undefined) return state;
  const check = event.data.job === state.criteria.job ? "criteria" : "validation";
  const lostJobs = state[check].lostJobs + Number(event.data.reason === "lost");
  return { ...state, [check]: { ...state[check], job: null, lostJobs } };
}

export function addRepairTask(state: RunState, event: Event<"repair.added">): RunState {
  const repair = { ...createTaskState(event.data.task), feedback: state.validation.findings };
  return replaceTasks({ ...state, repair: repair.id }, [...listTasks(state), repair]);
}

export function addWorkToKeep(
  state: RunState,
  event: Event<"attempt.withdrawn" | "attempt.failed" | "task.waiting">,
): RunState {
  if (event.data.keep === undefined) return state;
  const task = getTask(state, event.task ?? "");
  const { work, unfinished } = getAttempt(task);
  return {
    ...state,
    keeping: [...state.keeping, { job: event.seq, task: task.id, ref: event.data.keep, work, unfinished }],
  };
}

export function removeWorkToKeep(state: RunState, event: Event<"work.kept">): RunState {
  return { ...state, keeping: state.keeping.filter(({ job }) => job !== event.data.job) };
}
