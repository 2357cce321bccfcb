// evolve(state, event) → state. The machines say what may follow; `evolve/` records what the events say.
import { DamagedLog } from "../../src/events/chain.js";
import type { Draft, Event } from "../../src/events/schema.js";
import { changedRun, changedTask } from "../../src/state/copies.js";
import type { QueuePhase, RunPhase, RunState, TaskPhase, TaskState } from "../../src/state/state.js";
import { rowNamed } from "../../src/state/table.js";
import { withTask } from "./evolve/indexes.js";
import { recordRun, started } from "./evolve/run-record.js";
import { recordTask } from "./evolve/task-record.js";
import { landingChart } from "./landing.js";
import { runChart } from "./run.js";
import { taskChart } from "./task.js";

interface Phases {
  run: RunPhase;
  queue: QueuePhase;
  task?: TaskPhase;
}

function phasesAfter(state: RunState, event: Draft): Phases | undefined {
  if (event.task === undefined) {
    const run = runChart.next(state.phase, event);
    return run && { run, queue: state.queue.phase };
  }
  const before = rowNamed(state.tasks, event.task);
  const task = before && taskChart.next(before.phase, event);
  const queue = landingChart.next(state.queue.phase, event);
  return task && queue && { run: state.phase, queue, task };
}

/** Whether the machines let this event follow. */
export function can(state: RunState, event: Draft): boolean {
  return phasesAfter(state, event) !== undefined;
}

export function evolve(state: RunState | undefined, event: Event): RunState {
  if (state === undefined) {
    if (event.type === "run.started") return started(event);
    throw new DamagedLog(event.seq, "a log must begin with run.started");
  }
  const phases = event.type === "run.started" ? undefined : phasesAfter(state, event);
  if (!phases) throw new DamagedLog(event.seq, `${event.type} cannot follow the events before it`);

  const before = event.task === undefined ? undefined : rowNamed(state.tasks, event.task);
  const task = before && recordTask(before, event);
  const next = task ? withTask(state, inPhase(task, phases.task)) : state;
  const queue = next.queue.phase === phases.queue ? next.queue : { ...next.queue, phase: phases.queue };
  return recordRun(changedRun(next, { seq: event.seq, hash: event.hash, phase: phases.run, queue }), event);
}

function inPhase(task: TaskState, phase = task.phase): TaskState {
  return task.phase === phase ? task : changedTask(task, { phase });
}
