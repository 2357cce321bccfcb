// One event as a line, and what it changed in the state.
import { listSome, shortenHash } from "../base/text/clip.js";
import { toOneLine } from "../base/text/escape.js";
import type { Event } from "../events/schema.js";
import { type RunState, type TaskState, listTasks } from "../state/state.js";
import { findRow } from "../state/table.js";
import type { Transition } from "../state/transition.js";
import { countTokens } from "./amounts.js";
import { describeEvent } from "./sentences.js";

type Value = string | number | null;

export interface StateChange {
  /** Absent for a field of the run. */
  task?: string;
  field: string;
  from: Value;
  to: Value;
}

const RUN_FIELDS: Record<string, (state: RunState) => Value> = {
  phase: ({ phase }) => phase,
  reason: ({ reason }) => reason ?? null,
  head: ({ head }) => shortenHash(head),
  tasks: ({ tasks }) => tasks.positions.size,
  concurrency: ({ settings }) => settings.concurrency,
  queue: ({ queue }) => listSome(queue.tasks) || null,
  landing: ({ queue }) => queue.phase,
  validation: ({ validation }) => validation.status,
  resting: ({ resting }) => listSome(resting.map(({ agent, account }) => `${agent}/${account}`)) || null,
  tokens: ({ usage }) => countTokens(usage),
  cost_usd: ({ usage }) => usage.known_cost_usd,
};

const TASK_FIELDS: Record<string, (task: TaskState) => Value> = {
  phase: ({ phase }) => phase,
  gate: ({ spec }) => spec.gate,
  attempts: ({ attempts }) => attempts,
  attempts_left: ({ allowed, used }) => allowed - used,
  round: ({ attempt }) => attempt?.round ?? 1,
  job: ({ job }) => job,
  approved_actions: ({ attempt }) => attempt?.approved.length ?? 0,
  touched_files: ({ attempt }) => attempt?.touched.length ?? 0,
  work: ({ attempt }) => shortenHash(attempt?.work ?? "") || null,
  findings: ({ findings }) => findings.length,
  commit: ({ commit }) => shortenHash(commit ?? "") || null,
  kept: ({ kept }) => kept.at(-1) ?? null,
};

function compare<T>(fields: Record<string, (one: T) => Value>, before: T, after: T, task?: string): StateChange[] {
  if (before === after) return [];
  return Object.entries(fields)
    .map(([field, read]) => ({ task, field, from: read(before), to: read(after) }))
    .filter(({ from, to }) => from !== to);
}

export function listStateChanges({ event, before, after }: Transition): StateChange[] {
  if (!before) {
    return ["phase", "head", "tasks"].map((field) => ({ field, from: null, to: RUN_FIELDS[field]?.(after) ?? null }));
  }
  // An event about one task can change only that task and the active ones.
  const ids = event.task === undefined ? [...listTasks(after), ...listTasks(before)].map(({ id }) => id) : [event.task];
  const ofTasks = [...new Set([...ids, ...after.active])].flatMap((task): StateChange[] => {
    const [was, is] = [findRow(before.tasks, task), findRow(after.tasks, task)];
    if (was && is) return compare(TASK_FIELDS, was, is, task);
    return [{ task, field: "phase", from: was?.phase ?? null, to: is?.phase ?? null }];
  });
  return [...ofTasks, ...compare(RUN_FIELDS, before, after)];
}

export interface ReplayStep extends Pick<Event, "seq" | "at" | "type" | "task"> {
  sentence: string;
  changes: StateChange[];
}

export function describeStep(transition: Transition): ReplayStep {
  const { seq, at, type, task } = transition.event;
  return { seq, at, type, task, sentence: describeEvent(transition.event), changes: listStateChanges(transition) };
}

export function formatEventLine(event: Event): string {
  return `${`${event.seq}`.padStart(4)} ${toOneLine(event.at)} ${event.type.padEnd(19)} ${toOneLine(describeEvent(event))}`;
}

/** The event's line, and under it a line for each task, and for the run, that it changed. */
export function formatTransition(transition: Transition): string {
  const lines = new Map<string, string[]>();
  for (const { task, field, from, to } of listStateChanges(transition)) {
    const subject = task === undefined ? "run" : `task ${task}`;
    lines.set(subject, [
      ...(lines.get(subject) ?? []),
      `${field.replaceAll("_", " ")} ${from ?? "none"} → ${to ?? "none"}`,
    ]);
  }
  const changes = [...lines].map(([subject, parts]) => toOneLine(`${subject}: ${parts.join("; ")}`));
  return [formatEventLine(transition.event), ...(changes.length > 0 ? changes : ["no change"])].join("\n       ");
}
