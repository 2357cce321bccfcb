// Reducers for people's decisions about the whole run.
import type { Event } from "../../../src/events/schema.js";
import { nameRunRefs } from "../../../src/model/refs.js";
import { NOT_VALIDATED, type RunState, type TaskState, listTasks } from "../../../src/state/state.js";
import { UNCHECKED } from "./criteria.js";
import { replaceTasks } from "./indexes.js";
import { createSuppliedAttempt } from "./task-decisions.js";
import { createTaskState } from "./task.js";

/** Gives the run its new id. People's approvals are dropped, because they were given for the other run. */
export function recordFork(state: RunState, { run, data }: Event<"run.forked">): RunState {
  const renameRef = (ref: string): string => ref.replace(nameRunRefs(data.from), nameRunRefs(run));
  const tasks = listTasks(state).map((task): TaskState => {
    const lapsed = { ...task, authorised: undefined, kept: task.kept.map(renameRef) };
    if (!task.attempt) return lapsed;
    const attempt = { ...task.attempt, launch: undefined, granted: undefined, waived: undefined };
    const regate = task.phase === "validating" && task.attempt.waived !== undefined;
    return regate ? { ...lapsed, job: null, attempt: { ...attempt, gate: undefined } } : { ...lapsed, attempt };
  });
  const started = { ...state.started, flags: { ...state.started.flags, ledger: undefined } };
  const keeping = state.keeping.map((order) => ({ ...order, ref: renameRef(order.ref) }));
  const transplanted = state.transplanted || data.onto !== undefined;
  const forked = data.onto === undefined ? undefined : data;
  return replaceTasks({ ...state, run, started, keeping, transplanted, forked }, tasks);
}

/** Moves the head to the adopted commits, and records them as a task that a person has done. */
export function recordAdoption(state: RunState, { data }: Event<"commits.adopted">): RunState {
  const { parent, commit, tree, work, paths, credit, findings, waived, evidence } = data;
  const supplied = createSuppliedAttempt({ origin: "person", change: { base: parent, commit: work } });
  const lists = { proposal: [], approved: [], touched: [], objections: [], unfinished: [] };
  const attempt = { base: parent, slot: 0, round: 1, work, waived, evidence, ...lists, ...supplied };
  const done = {
    phase: "done",
    attempts: 1,
    attempt,
    commit,
    landed: { base: parent, commit },
    paths,
    credit,
    findings,
  } as const;
  const task = { ...createTaskState(data.task), ...done };
  const criteria = { ...state.criteria, stale: true };
  return replaceTasks({ ...state, head: commit, tree, reason: undefined, validation: NOT_VALIDATED, criteria }, [
    ...listTasks(state),
    task,
  ]);
}

function clearWait(state: RunState): RunState {
  return { ...state, reason: undefined, rest: undefined, validation: { ...state.validation, job: null } };
}

export function recordReopenedRun(state: RunState): RunState {
  const { criteria } = state;
  const lifted = criteria.findings.length > 0 ? { ...UNCHECKED, stale: true } : criteria;
  return { ...(state.phase === "halted" ? state : clearWait(state)), criteria: lifted };
}

export function recordCancellation(state: RunState, event: Event<"run.cancelled">): RunState {
  const cancelled = { seq: event.seq, ...event.data };
  return { ...clearWait(state), cancelled, criteria: { ...state.criteria, due: [], job: null } };
}
