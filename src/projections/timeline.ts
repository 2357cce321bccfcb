// Computes each job's worker, start and end, and the job that it waited for. It reads the jobs from the state, so a new
// event type needs no change here.
import type { Event } from "../events/schema.js";
import { selectObjections } from "../model/findings.js";
import type { RunState, TaskState } from "../state/state.js";
import { findRow } from "../state/table.js";
import type { Transition } from "../state/transition.js";
import { PERSON, type Span } from "./spans.js";

interface Open {
  index: number;
  span: Span;
  job: number | null;
  /** The time of the last activity before the process that ordered the job ended. */
  orphaned?: number;
  /** Its worker has said how long it took. */
  answered?: boolean;
}

type ExpectedSpan = Pick<Span, "task" | "attempt" | "phase" | "worker"> & Pick<Open, "job">;

/** The jobs that belong to no task. */
const RUN_JOBS = new Map<symbol, { phase: string; job: (state: RunState) => number | null }>([
  [Symbol(), { phase: "validating", job: ({ validation }) => validation.job }],
  [Symbol(), { phase: "checking", job: ({ criteria }) => criteria.job }],
]);
const ROLES: Record<string, string> = { auditing: "auditor", validating: "auditor", landing: "orchestrator" };
const RELEASES: Event["type"][] = ["task.approved", "task.reopened"];

function findWantedSpan({ id, attempts, phase, job }: TaskState): ExpectedSpan | undefined {
  const about = { task: id, attempt: attempts, phase };
  if (phase === "waiting") return { ...about, worker: PERSON, job: null };
  return job === null ? undefined : { ...about, worker: ROLES[phase] ?? "executor", job };
}

export class Timeline {
  /** In the order in which they were opened. */
  readonly spans: Span[] = [];
  readonly #open = new Map<string | symbol, Open>();
  /** The index of the job that ended last, and of each task's last span. */
  #lastClosed?: number;
  readonly #lastOfTask = new Map<string | symbol, number>();
  /** The event at which a person last let each task go on. */
  readonly #releasedAt = new Map<string | symbol, number>();
  #lastWork = 0;

  add({ event, after }: Transition): void {
    const now = Date.parse(event.at);
    if (event.type === "run.resumed") for (const open of this.#open.values()) open.orphaned ??= this.#lastWork;
    if (event.task !== undefined && RELEASES.includes(event.type)) this.#releasedAt.set(event.task, event.seq);
    this.#updateSpan(event, now);
    const others = event.task === undefined ? this.#open.keys() : [event.task];
    for (const key of new Set([...others, ...after.active, ...RUN_JOBS.keys()])) {
      this.#reconcile(key, this.#findExpectedSpan(after, key), event, now);
    }
  }

  #findExpectedSpan(state: RunState, key: string | symbol): ExpectedSpan | undefined {
    if (typeof key === "string") {
      const task = findRow(state.tasks, key);
      return task && findWantedSpan(task);
    }
    const own = RUN_JOBS.get(key);
    const job = own?.job(state) ?? null;
    return own && job !== null ? { phase: own.phase, worker: "auditor", job } : undefined;
  }

  /** Updates a job's span from an event that names the job. */
  #updateSpan({ type, task, data }: Event, now: number): void {
    if (!("job" in data)) return;
    const keys = task === undefined ? [...RUN_JOBS.keys()] : [task];
    const open = keys.map((key) => this.#open.get(key)).find((one) => one?.job === data.job);
    if (!open) return;
    if (type === "job.stopped") return void (open.span.outcome = "stopped");
    this.#lastWork = now;
    open.orphaned = undefined;
    if (!("worker" in data && "ms" in data)) return;
    open.answered = true;
    open.span.worker = data.worker;
    // The job may have waited for a worker or an account.
    open.span.start = Math.max(open.span.start, Math.floor(now - data.ms));
    if ("findings" in data && selectObjections(data.findings).length > 0) open.span.outcome = "refused";
  }

  /** The orchestrator acts only on an event, so a span waited for the job that ended last, or for a later decision. */
  #findCause(key: string | symbol): number | undefined {
    const lastEnd = this.spans[this.#lastClosed ?? -1]?.to ?? 0;
    const waitedForPerson = (this.#releasedAt.get(key) ?? 0) > lastEnd;
    return (waitedForPerson ? this.#lastOfTask.get(key) : undefined) ?? this.#lastClosed;
  }

  #reconcile(key: string | symbol, wanted: ExpectedSpan | undefined, { seq }: Event, now: number): void {
    const open = this.#open.get(key);
    if (open && open.job === wanted?.job && open.span.phase === wanted.phase) return;
    if (open) {
      const { span, orphaned, index } = open;
      span.to = seq;
      span.end = Math.max(span.start, span.outcome === "stopped" ? (orphaned ?? now) : now);
      if (span.worker === "executor" && !open.answered && span.end > span.start) span.cutOff = true;
      this.#open.delete(key);
      this.#lastOfTask.set(key, index);
      if (span.worker !== PERSON) this.#lastClosed = index;
    }
    if (!wanted) return;
    const { job, ...about } = wanted;
    const span = { ...about, from: seq, start: now, after: this.#findCause(key) };
    this.#open.set(key, { index: this.spans.push(span) - 1, span, job });
    if (job !== null) this.#lastWork = now;
  }
}
