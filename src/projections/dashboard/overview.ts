// What the dashboard shows of a whole run at one event. Tasks go by `key`, since an id is any text.
import { toOneLine } from "../../base/text/escape.js";
import type { Event } from "../../events/schema.js";
import type { Evidence, Finding } from "../../model/findings.js";
import { nameRunBranch, toTaskSlug } from "../../model/refs.js";
import { type RunState, type TaskState, listTasks } from "../../state/state.js";
import { type Totals, formatModel, sumByName } from "../../state/usage.js";
import { type Step, needsAttention, suggestStepsForRun } from "../next-steps.js";
import { type RunProblem, explainTask, listRunProblems } from "../problems.js";
import { describeEvent, isNotable } from "../sentences.js";
import { type RunStatus, type TaskStatus, getRunStatus, getTaskStatus } from "../status.js";
import { describeTaskStatus } from "../summary.js";
import { type TaskCounts, countTasksByStatus } from "../task-counts.js";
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

export function buildTaskCard(state: RunState, task: TaskState): TaskCard {
  const { id, spec, phase, attempts } = task;
  return {
    key: toTaskSlug(id),
    id: toOneLine(id, 200),
    title: toOneLine(spec.title, 200),
    needs: spec.needs.map(toTaskSlug),
    status: getTaskStatus(task),
    phase,
    attempts,
    note: toOneLine(
      needsAttention(task)
        ? explainTask(task).join(" ")
        : (describeWaitReason(state, task) ?? describeTaskStatus(task)),
    ),
    attention: needsAttention(task),
  };
}

function buildEventRow(event: Event): EventRow {
  const { seq, at, type, task } = event;
  const key = task === undefined ? undefined : toTaskSlug(task);
  return { seq, time: Date.parse(at), type, key, sentence: toOneLine(describeEvent(event)), notable: isNotable(event) };
}

function buildSpentRows(totals: Iterable<[string, Totals]>): SpentRow[] {
  return Array.from(totals, ([name, one]) => ({ name, ...one })).sort(
    (a, b) => b.known_cost_usd - a.known_cost_usd || b.output_tokens - a.output_tokens || b.ms - a.ms,
  );
}

/** `earlier` are the events just before `event`, oldest first. */
export function buildOverview(state: RunState, event: Event, earlier: readonly Event[]): Overview {
  const { plan, validation, spending } = state;
  const tasks = listTasks(state);
  const spenders = tasks.filter((task) => task.spending.length > 0);
  return {
    run: state.run,
    name: toOneLine(plan.name, 200),
    status: state.phase === "halted" ? "stopped" : getRunStatus(state),
    troubles: listRunProblems(state),
    branch: nameRunBranch(state.run),
    head: state.head,
    started: Date.parse(state.started.at),
    tally: countTasksByStatus(state),
    tasks: tasks.map((task) => buildTaskCard(state, task)),
    validation: { status: validation.status, findings: validation.findings, evidence: validation.evidence },
    assumptions: [...plan.assumptions, ...plan.assumed],
    usage: state.usage,
    spent: {
      model: buildSpentRows(sumByName(spending, formatModel)),
      phase: buildSpentRows(sumByName(spending, ({ phase }) => phase ?? "not recorded")),
      task: buildSpentRows(spenders.map(({ id, usage }) => [id, usage])).slice(0, DEAREST_TASKS),
    },
    next: suggestStepsForRun(state),
    event: buildEventRow(event),
    recent: [...earlier, event].map(buildEventRow).reverse(),
  };
}
