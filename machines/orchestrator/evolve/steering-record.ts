// What amendments, forks, cancellation and the kill criteria add to the run's record.
import type { Event } from "../../../src/events/schema.js";
import { runRefs } from "../../../src/model/refs.js";
import {
  type Criteria,
  NOT_VALIDATED,
  type RunState,
  type TaskState,
  taskOf,
  tasksOf,
} from "../../../src/state/state.js";
import { withTasks } from "./indexes.js";
import { amended, withSource } from "./plan-record.js";

export const UNCHECKED: Criteria = { due: [], job: null, stale: false, findings: [], lostJobs: 0 };

/** Notes that a task is done: its artifacts are the run's, and the head is due for the kill criteria. */
export function afterLanding(state: RunState, id: string): RunState {
  const { criteria, plan, cancelled } = state;
  const list = taskOf(state, id).attempt?.artifacts;
  const artifacts =
    list === undefined ? state.artifacts : [...state.artifacts.filter(({ task }) => task !== id), { task: id, list }];
  const checked = plan.kill_criteria?.length && criteria.findings.length === 0 && !cancelled;
  return { ...state, artifacts, criteria: checked ? { ...criteria, due: [...criteria.due, state.head] } : criteria };
}

/** The run under its new id. Whatever a person approved, they approved for the other run. */
function forked(state: RunState, { run, data }: Event<"run.forked">): RunState {
  const renamed = (ref: string): string => ref.replace(runRefs(data.from), runRefs(run));
  const tasks = tasksOf(state).map((task): TaskState => {
    const lapsed = { ...task, authorised: undefined, kept: task.kept.map(renamed) };
    if (!task.attempt) return lapsed;
    const attempt = { ...task.attempt, launch: undefined, granted: undefined, waived: undefined };
    const regate = task.phase === "validating" && task.attempt.waived !== undefined;
    return regate ? { ...lapsed, job: null, attempt: { ...attempt, gate: undefined } } : { ...lapsed, attempt };
  });
  const started = { ...state.started, flags: { ...state.started.flags, ledger: undefined } };
  const keeping = state.keeping.map((order) => ({ ...order, ref: renamed(order.ref) }));
  const transplanted = state.transplanted || data.onto !== undefined;
  return withTasks({ ...state, run, started, keeping, transplanted }, tasks);
}

function goingOn(state: RunState): RunState {
  return { ...state, reason: undefined, rest: undefined, validation: { ...state.validation, job: null } };
}

export function recordSteering(state: RunState, event: Event): RunState {
  const { criteria } = state;
  switch (event.type) {
    case "run.reopened": {
      const lifted = criteria.findings.length > 0 ? { ...UNCHECKED, stale: true } : criteria;
      return { ...(state.phase === "halted" ? state : goingOn(state)), criteria: lifted };
    }
    case "run.cancelled": {
      const cancelled = { seq: event.seq, ...event.data };
      return { ...goingOn(state), cancelled, criteria: { ...criteria, due: [], job: null } };
    }
    case "run.forked":
      return forked(state, event);
    case "plan.pinned": {
      const { source, plan, written } = event.data;
      const accepted = state.accepted.filter(({ seq }) => !written.includes(seq));
      return { ...withSource(state, source), written: plan, accepted };
    }
    case "plan.amended": {
      const renewed = event.data.fields.includes("kill_criteria");
      const due = event.data.plan.kill_criteria?.length ? criteria.due : [];
      const next = renewed ? { ...criteria, due, job: null, stale: true } : criteria;
      return amended({ ...state, validation: NOT_VALIDATED, criteria: next }, event);
    }
    case "amendment.accepted": {
      const { seq, task = "", data } = event;
      return { ...state, accepted: [...state.accepted, { seq, task, suggestion: data.suggestion }] };
    }
    case "criteria.started": {
      const due = criteria.due.length > 0 ? criteria.due : [event.data.head];
      return { ...state, criteria: { ...criteria, due, job: event.seq, stale: false } };
    }
    case "criteria.finished": {
      const { status, findings } = event.data;
      return { ...state, criteria: { ...UNCHECKED, due: status === "passed" ? criteria.due.slice(1) : [], findings } };
    }
    default:
      return state;
  }
}
