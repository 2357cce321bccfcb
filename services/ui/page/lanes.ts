// The timeline's two axes: a lane for each worker, and time with its idle stretches squeezed.
import { PERSON, type Span } from "../../../src/projections/spans.js";

export interface Lane {
  worker: string;
  /** The lane's first row and its number of rows. It has one row for each job that the worker had at the same time. */
  first: number;
  rows: number;
}

const MOST_ROWS = { person: 4, worker: 64 };

function rank({ worker, phase }: Span): number {
  if (worker === PERSON) return 3;
  return phase === "landing" ? 2 : ["auditing", "validating", "checking"].includes(phase) ? 1 : 0;
}

export function assignLanes(spans: readonly Span[]): { lanes: Lane[]; rowOf: Map<Span, number> } {
  const byWorker = new Map<string, Span[]>();
  for (const span of spans.toSorted((a, b) => rank(a) - rank(b) || a.worker.localeCompare(b.worker))) {
    if (span.end === span.start) continue;
    if (!byWorker.has(span.worker)) byWorker.set(span.worker, []);
    byWorker.get(span.worker)?.push(span);
  }
  const rowOf = new Map<Span, number>();
  let first = 0;
  const lanes = [...byWorker].map(([worker, own]) => {
    const most = worker === PERSON ? MOST_ROWS.person : MOST_ROWS.worker;
    const lasts: Span[] = [];
    for (const span of own.sort((a, b) => a.start - b.start)) {
      const free = ({ end = Infinity }: Span): boolean => end <= span.start;
      // A task stays in its row where it can.
      let row = lasts.findIndex((last) => free(last) && last.task === span.task);
      if (row < 0) row = lasts.findIndex(free);
      if (row < 0) row = Math.min(lasts.length, most - 1);
      lasts[row] = span;
      rowOf.set(span, first + row);
    }
    first += lasts.length;
    return { worker, first: first - lasts.length, rows: lasts.length };
  });
  return { lanes, rowOf };
}

export interface Axis {
  /** Maps a time to its position on the axis, from 0 to 1. */
  toPosition: (time: number) => number;
  /** The stretches that were squeezed. */
  breaks: [from: number, to: number][];
}

/**
 * Builds the time axis. Idle stretches are shortened, because a night spent waiting for a person would leave no room
 * for the work.
 */
export function buildAxis(spans: readonly Span[], start: number, end: number): Axis {
  const gaps: Axis["breaks"] = [];
  let reached = start;
  for (const span of spans.filter(({ worker }) => worker !== PERSON).sort((a, b) => a.start - b.start)) {
    if (span.start > reached) gaps.push([reached, span.start]);
    reached = Math.max(reached, span.end ?? end);
  }
  if (end > reached) gaps.push([reached, end]);
  const busy = Math.max(
    1000,
    gaps.reduce((left, [from, to]) => left - (to - from), end - start),
  );
  const breaks = gaps.filter(([from, to]) => to - from > busy / 4);
  const squeeze = (time: number): number =>
    breaks.reduce((shown, [from, to]) => {
      const passed = Math.min(1, Math.max(0, (time - from) / (to - from)));
      return shown - passed * (to - from - busy / 12);
    }, time - start);
  const whole = Math.max(1, squeeze(end));
  return { toPosition: (time) => squeeze(time) / whole, breaks };
}

const TICK_SECONDS = [0.1, 0.2, 0.5, 1, 2, 5, 10, 15, 30, 60, 120, 300, 600, 900, 1800, 3600, 7200, 21_600, 86_400];

/** Chooses round times for the axis's ticks. They are at least `least` apart, and none falls in a break. */
export function chooseTicks({ toPosition, breaks }: Axis, start: number, end: number, least: number): number[] {
  const edges = [start, ...breaks.flat(), end];
  const busy = breaks.reduce((left, [from, to]) => left - (to - from), end - start);
  const step = 1000 * (TICK_SECONDS.find((seconds) => seconds * 1000 >= busy * least * 1.2) ?? 604_800);
  const ticks: number[] = [];
  for (let index = 0; index < edges.length; index += 2) {
    const [from = 0, to = 0] = edges.slice(index);
    for (let time = start + Math.ceil((from - start) / step) * step; time <= to; time += step) {
      if (ticks.length === 0 || toPosition(time) - toPosition(ticks.at(-1) ?? 0) >= least) ticks.push(time);
    }
  }
  return ticks;
}
