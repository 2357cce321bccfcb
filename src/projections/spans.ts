// The timeline's spans, and what can be read from them. The dashboard's page bundles this, so it imports nothing.

/** One job, or one wait for a person. Times are milliseconds since the epoch. */
export interface Span {
  /** Absent for the final validation, and for `checking` the kill criteria. */
  task?: string;
  attempt?: number;
  phase: string;
  /** The worker's name, or its role until a worker has answered for the job. */
  worker: string;
  /** The events that opened and closed it. */
  from: number;
  to?: number;
  start: number;
  end?: number;
  /** The index of the span that this one waited for. */
  after?: number;
  outcome?: "refused" | "stopped";
  /** It is an agent's or a command's phase that ended without a result, so no event holds its time. */
  cutOff?: boolean;
}

/** The worker name of a span that waits for a person. */
export const PERSON = "people";

/** Names the job of a span that belongs to no task. */
export function nameRunJob({ phase }: Span): string {
  return phase === "checking" ? "kill criteria" : "final validation";
}

/** Returns the chain of spans, oldest first, that determined the run's duration up to event `seq`. */
export function findCriticalPath<S extends Span>(spans: readonly S[], seq: number): S[] {
  // A wait for a person is on the path only if work followed it.
  const findClosingSeq = ({ to, worker }: Span): number =>
    worker === PERSON ? 0 : to !== undefined && to <= seq ? to : seq + 1;
  let last: S | undefined;
  for (const span of spans)
    if (span.from <= seq && (!last || findClosingSeq(span) >= findClosingSeq(last))) last = span;
  const path: S[] = [];
  for (let span = last; span; span = spans[span.after ?? -1]) path.push(span);
  return path.reverse();
}

/** How long each task was worked on. Queues and waits for a person do not count. */
export function sumWorkedMs(spans: readonly Span[]): Map<string, number> {
  const worked = new Map<string, number>();
  for (const { task, worker, start, end = start } of spans) {
    if (task !== undefined && worker !== PERSON) worked.set(task, (worked.get(task) ?? 0) + end - start);
  }
  return worked;
}
