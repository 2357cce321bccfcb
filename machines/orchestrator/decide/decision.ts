import { FORMAT_VERSION } from "../../../src/events/chain.js";
import type { DataOf, Draft, EventType } from "../../../src/events/schema.js";
import { type RunState, type TaskState, getTask } from "../../../src/state/state.js";
import { can, evolve } from "../evolve.js";

/** Collects the events of one decision, and tracks the state that they lead to. */
export class Decision {
  readonly events: Draft[] = [];

  constructor(
    public state: RunState,
    readonly now: number,
  ) {}

  /** Adds an event. If the machines do not let it follow, that is a bug in `decide`. */
  emit(draft: Draft): void {
    if (!can(this.state, draft)) throw new Error(`${draft.type} cannot follow event ${this.state.seq}`);
    const { run, seq } = this.state;
    this.state = evolve(this.state, { ...draft, v: FORMAT_VERSION, seq: seq + 1, at: "", run, prev: null, hash: "" });
    this.events.push(draft);
  }

  /** Adds an event if the machines let it follow. */
  offer(draft: Draft): boolean {
    const allowed = can(this.state, draft);
    if (allowed) this.emit(draft);
    return allowed;
  }

  /** Adds an event of a task's current attempt, and returns the task as it then stands. */
  emitForTask<T extends EventType>(task: TaskState, type: T, data: DataOf<T>): TaskState {
    this.emit({ type, task: task.id, attempt: task.attempts || undefined, data } as Draft);
    return getTask(this.state, task.id);
  }

  halt(reason: string): void {
    this.offer({ type: "run.halted", data: { reason } });
  }
}

/** Finds the task that is waiting for a job. A duplicate or late reply finds none, and so changes nothing (I4). */
export function findTaskWithJob(state: RunState, job: number): TaskState | undefined {
  for (const id of state.active) {
    const task = getTask(state, id);
    if (task.job === job) return task;
  }
  return undefined;
}
