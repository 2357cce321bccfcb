// What each event adds to the run's record. It sees the state in which the event's task is already up to date.
import type { Event } from "../../../src/events/schema.js";
import { changedAttempt, changedRun, changedTask } from "../../../src/state/copies.js";
import { NOT_VALIDATED, type RunState, attemptOf, taskOf, tasksOf } from "../../../src/state/state.js";
import { tableOf } from "../../../src/state/table.js";
import { NO_USAGE } from "../../../src/state/usage.js";
import { landingChart } from "../landing.js";
import { runChart } from "../run.js";
import { withTask, withTasks } from "./indexes.js";
import { reread } from "./plan-record.js";
import { recordRests } from "./rests.js";
import { UNCHECKED, afterLanding, recordSteering } from "./steering-record.js";
import { newTask } from "./task-record.js";
import { withUsage } from "./usage.js";

export function started({ run, seq, hash, at, data }: Event<"run.started">): RunState {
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
    tasks: tableOf([]),
    dependents: new Map(),
    ready: [],
    active: [],
    queue: { phase: landingChart.initial, tasks: [] },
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
  return withTasks(state, tasks.map(newTask));
}

/** Once a task has landed, the gates that were stacked on it are stacked on the head. The others are out of date. */
function restack(state: RunState, landed: string): RunState {
  return state.queue.tasks.reduce((next, id) => {
    const task = taskOf(next, id);
    const old = attemptOf(task);
    const gate = old.gate?.ahead[0] === landed ? { ...old.gate, ahead: old.gate.ahead.slice(1) } : undefined;
    return withTask(next, changedTask(task, { job: gate ? task.job : null, attempt: changedAttempt(old, { gate }) }));
  }, state);
}

export function recordRun(state: RunState, event: Event): RunState {
  const { validation } = state;
  switch (event.type) {
    case "run.resumed": {
      const forgiven = state.active.map((id) => ({ ...taskOf(state, id), lostJobs: 0, rateLimits: 0 }));
      return forgiven.reduce(withTask, {
        ...state,
        reason: undefined,
        rest: undefined,
        validation: { ...validation, job: null, lostJobs: 0 },
        criteria: { ...state.criteria, job: null, lostJobs: 0 },
      });
    }
    case "run.halted":
    case "run.waiting":
      return { ...state, reason: event.data.reason };
    case "config.reloaded":
      return reread({ ...state, settings: event.data.settings, resting: [] }, event.data.plan);
    case "limits.changed":
      return { ...state, settings: { ...state.settings, budget: event.data.budget, max_wait: event.data.max_wait } };
    case "account.resting":
    case "account.rested":
    case "run.resting":
    case "proposal.submitted":
    case "review.submitted":
    case "report.submitted":
      return recordRests(state, event);
    case "validation.started":
      return { ...state, validation: { ...validation, job: event.seq, commands: event.data.commands } };
    case "validation.finished": {
      const { status, findings, evidence } = event.data;
      return { ...state, validation: { ...validation, job: null, status, findings, evidence } };
    }
    case "job.stopped": {
      if (event.task !== undefined) return state;
      const check = event.data.job === state.criteria.job ? "criteria" : "validation";
      const lostJobs = state[check].lostJobs + Number(event.data.reason === "lost");
      return { ...state, [check]: { ...state[check], job: null, lostJobs } };
    }
    case "repair.added": {
      const repair = { ...newTask(event.data.task), feedback: validation.findings };
      return withTasks({ ...state, repair: repair.id }, [...tasksOf(state), repair]);
    }
    case "usage.recorded":
    case "phase.finished":
      return withUsage(state, event);
    case "task.landed":
    case "task.completed": {
      const { task = "" } = event;
      const moved = event.type === "task.landed" && { head: event.data.commit, tree: event.data.tree };
      return restack(afterLanding(changedRun(state, { ...moved, validation: NOT_VALIDATED }), task), task);
    }
    case "attempt.withdrawn":
    case "attempt.failed":
    case "task.waiting": {
      if (event.data.keep === undefined) return state;
      const task = taskOf(state, event.task ?? "");
      const { work, unfinished } = attemptOf(task);
      return {
        ...state,
        keeping: [...state.keeping, { job: event.seq, task: task.id, ref: event.data.keep, work, unfinished }],
      };
    }
    case "work.kept":
      return { ...state, keeping: state.keeping.filter(({ job }) => job !== event.data.job) };
    default:
      return recordSteering(state, event);
  }
}
