// One event as a line, and what it changed in the state.
import { shortHash, some } from "../base/text/clip.js";
import { oneLine } from "../base/text/escape.js";
import type { Event } from "../events/schema.js";
import { type RunState, type TaskState, tasksOf } from "../state/state.js";
import { rowNamed } from "../state/table.js";
import type { Transition } from "../state/transition.js";
import { tokensOf } from "./amounts.js";
import { sentenceOf } from "./sentences.js";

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
  head: ({ head }) => shortHash(head),
  tasks: ({ tasks }) => tasks.positions.size,
  concurrency: ({ settings }) => settings.concurrency,
  queue: ({ queue }) => some(queue.tasks) || null,
  landing: ({ queue }) => queue.phase,
  validation: ({ validation }) => validation.status,
  resting: ({ resting }) => some(resting.map(({ agent, account }) => `${agent}/${account}`)) || null,
  tokens: ({ usage }) => tokensOf(usage),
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
  work: ({ attempt }) => shortHash(attempt?.work ?? "") || null,
  findings: ({ findings }) => findings.length,
  commit: ({ commit }) => shortHash(commit ?? "") || null,
  kept: ({ kept }) => kept.at(-1) ?? null,
};

function compare<T>(fields: Record<string, (one: T) => Value>, before: T, after: T, task?: string): StateChange[] {
  if (before === after) return [];
  return Object.entries(fields)
    .map(([field, read]) => ({ task, field, from: read(before), to: read(after) }))
    .filter(({ from, to }) => from !== to);
}

export function changesOf({ event, before, after }: Transition): StateChange[] {
  if (!before) {
    return ["phase", "head", "tasks"].map((field) => ({ field, from: null, to: RUN_FIELDS[field]?.(after) ?? null }));
  }
  // An event about one task can change only that task and the active ones.
  const ids = event.task === undefined ? [...tasksOf(after), ...tasksOf(before)].map(({ id }) => id) : [event.task];
  const ofTasks = [...new Set([...ids, ...after.active])].flatMap((task): StateChange[] => {
    const [was, is] = [rowNamed(before.tasks, task), rowNamed(after.tasks, task)];
    if (was && is) return compare(TASK_FIELDS, was, is, task);
    return [{ task, field: "phase", from: was?.phase ?? null, to: is?.phase ?? null }];
  });
  return [...ofTasks, ...compare(RUN_FIELDS, before, after)];
}

export function eventLine(event: Event): string {
  return `${`${event.seq}`.padStart(4)} ${oneLine(event.at)} ${event.type.padEnd(19)} ${oneLine(sentenceOf(event))}`;
}

/** The event's line, and under it a line for each task, and for the run, that it changed. */
export function transitionText(transition: Transition): string {
  const lines = new Map<string, string[]>();
  for (const { task, field, from, to } of changesOf(transition)) {
    const subject = task === undefined ? "run" : `task ${task}`;
    lines.set(subject, [
      ...(lines.get(subject) ?? []),
      `${field.replaceAll("_", " ")} ${from ?? "none"} → ${to ?? "none"}`,
    ]);
  }
  const changes = [...lines].map(([subject, parts]) => oneLine(`${subject}: ${parts.join("; ")}`));
  return [eventLine(transition.event), ...(changes.length > 0 ? changes : ["no change"])].join("\n       ");
}
