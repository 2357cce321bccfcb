// What the dashboard shows of a whole run at one event. Tasks go by `key`, since an id is any text.
import { oneLine } from "../../base/text/escape.js";
import type { Event } from "../../events/schema.js";
import type { Evidence, Finding } from "../../model/findings.js";
import { runBranch, taskSlug } from "../../model/refs.js";
import { type RunState, type TaskState, tasksOf } from "../../state/state.js";
import { type Totals, modelText, totalsBy } from "../../state/usage.js";
import { type Step, needsAttention, stepsForRun } from "../next-steps.js";
import { isNotable, sentenceOf } from "../sentences.js";
import { type RunStatus, type TaskStatus, runStatus, taskStatus } from "../status.js";
import { describeTaskStatus } from "../summary.js";
import { type TaskCounts, countTasksByStatus } from "../task-counts.js";
import { type RunProblem, causeOf, troublesOf } from "../troubles.js";
import { describeWaitReason } from "../wait-reasons.js";

export interface TaskCard {
  key: string;
  id: string;
  title: string;
  needs: string[];
  status: TaskStatus;
  phase: string;
  attempts: number;
  /** Explains the task's status. */
  note: string;
  attention: boolean;
}

export interface EventRow {
  seq: number;
  time: number;
  type: string;
  key?: string;
  sentence: string;
  notable: boolean;
}

export type SpentRow = Totals & { name: string };

export interface Overview {
  run: string;
  name: string;
  status: RunStatus | "stopped";
  troubles: RunProblem[];
  branch: string;
  head: string;
  started: number;
  tally: TaskCounts;
  tasks: TaskCard[];
  validation: { status: string; findings: readonly Finding[]; evidence: readonly Evidence[] };
  assumptions: string[];
  usage: Totals;
  spent: Record<"model" | "phase" | "task", SpentRow[]>;
  next: Step[];
  /** The view shows the state after this event. */
  event: EventRow;
  /** That event and those before it, the latest first. */
  recent: EventRow[];
}

const DEAREST_TASKS = 8;

export function taskCard(state: RunState, task: TaskState): TaskCard {
  const { id, spec, phase, attempts } = task;
  return {
    key: taskSlug(id),
    id: oneLine(id, 200),
    title: oneLine(spec.title, 200),
    needs: spec.needs.map(taskSlug),
    status: taskStatus(task),
    phase,
    attempts,
    note: oneLine(
      needsAttention(task) ? causeOf(task).join(" ") : (describeWaitReason(state, task) ?? describeTaskStatus(task)),
    ),
    attention: needsAttention(task),
  };
}

function eventRow(event: Event): EventRow {
  const { seq, at, type, task } = event;
  const key = task === undefined ? undefined : taskSlug(task);
  return { seq, time: Date.parse(at), type, key, sentence: oneLine(sentenceOf(event)), notable: isNotable(event) };
}

function spentRows(totals: Iterable<[string, Totals]>): SpentRow[] {
  return Array.from(totals, ([name, one]) => ({ name, ...one })).sort(
    (a, b) => b.known_cost_usd - a.known_cost_usd || b.output_tokens - a.output_tokens || b.ms - a.ms,
  );
}

/** `earlier` are the events just before `event`, oldest first. */
export function overviewOf(state: RunState, event: Event, earlier: readonly Event[]): Overview {
  const { plan, validation, spending } = state;
  const tasks = tasksOf(state);
  const spenders = tasks.filter((task) => task.spending.length > 0);
  return {
    run: state.run,
    name: oneLine(plan.name, 200),
    status: state.phase === "halted" ? "stopped" : runStatus(state),
    troubles: troublesOf(state),
    branch: runBranch(state.run),
    head: state.head,
    started: Date.parse(state.started.at),
    tally: countTasksByStatus(state),
    tasks: tasks.map((task) => taskCard(state, task)),
    validation: { status: validation.status, findings: validation.findings, evidence: validation.evidence },
    assumptions: [...plan.assumptions, ...plan.assumed],
    usage: state.usage,
    spent: {
      model: spentRows(totalsBy(spending, modelText)),
      phase: spentRows(totalsBy(spending, ({ phase }) => phase ?? "not recorded")),
      task: spentRows(spenders.map(({ id, usage }) => [id, usage])).slice(0, DEAREST_TASKS),
    },
    next: stepsForRun(state),
    event: eventRow(event),
    recent: [...earlier, event].map(eventRow).reverse(),
  };
}
