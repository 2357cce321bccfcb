// `evolve` applies one event to the state. The charts say whether the event may follow, and the reducers record it.
import { DamagedLog } from "../../src/events/chain.js";
import type { Draft, Event, EventType } from "../../src/events/schema.js";
import { copyRun, copyTask } from "../../src/state/copies.js";
import type { QueuePhase, RunPhase, RunState, TaskPhase, TaskState } from "../../src/state/state.js";
import { findRow } from "../../src/state/table.js";
import { replaceTask } from "./evolve/indexes.js";
import { REDUCERS, type Reducers } from "./evolve/reducers.js";
import { createRunState } from "./evolve/run.js";
import { landingChart } from "./landing.js";
import { runChart } from "./run.js";
import { taskChart } from "./task.js";

interface Phases {
  run: RunPhase;
  queue: QueuePhase;
  task?: TaskPhase;
}

function findNextPhases(state: RunState, event: Draft): Phases | undefined {
  if (event.task === undefined) {
    const run = runChart.next(state.phase, event);
    return run && { run, queue: state.queue.phase };
  }
  const before = findRow(state.tasks, event.task);
  const task = before && taskChart.next(before.phase, event);
  const queue = landingChart.next(state.queue.phase, event);
  return task && queue && { run: state.phase, queue, task };
}

/** Whether the machines let this event follow. */
export function can(state: RunState, event: Draft): boolean {
  return findNextPhases(state, event) !== undefined;
}

export function evolve(state: RunState | undefined, event: Event): RunState {
  if (state === undefined) {
    if (event.type === "run.started") return createRunState(event);
    throw new DamagedLog(event.seq, "a log must begin with run.started");
  }
  const phases = event.type === "run.started" ? undefined : findNextPhases(state, event);
  if (!phases) throw new DamagedLog(event.seq, `${event.type} cannot follow the events before it`);

  const reducers = REDUCERS[event.type] as Reducers<EventType>;
  const before = event.task === undefined ? undefined : findRow(state.tasks, event.task);
  const task = before && reducers.task ? reducers.task(before, event) : before;
  const next = task ? replaceTask(state, setPhase(task, phases.task)) : state;
  const queue = next.queue.phase === phases.queue ? next.queue : { ...next.queue, phase: phases.queue };
  const after = copyRun(next, { seq: event.seq, hash: event.hash, phase: phases.run, queue });
  return reducers.run ? reducers.run(after, event) : after;
}

function setPhase(task: TaskState, phase = task.phase): TaskState {
  return task.phase === phase ? task : copyTask(task, { phase });
}
