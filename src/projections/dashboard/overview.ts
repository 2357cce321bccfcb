// What the dashboard shows of a whole run at one event. Tasks go by `key`, since an id is any text.
import { toOneLine } from "../../base/text/escape.js";
import type { Event } from "../../events/schema.js";
import type { Evidence, Finding } from "../../model/findings.js";
import { nameRunBranch, toTaskSlug } from "../../model/refs.js";
import { type RunState, type TaskState, listTasks } from "../../state/state.js";
import type { Totals } from "../../state/usage.js";
import { needsAttention } from "../next-steps.js";
import { type RunProblem, explainTask, listRunProblems } from "../problems.js";
import { describeEvent, isNotable } from "../sentences.js";
import type { Span } from "../spans.js";
import { type RunStatus, type TaskStatus, getRunStatus, getTaskStatus } from "../status.js";
import { describeTaskStatus } from "../summary.js";
import { type TaskCounts, countTasksByStatus } from "../task-counts.js";
import { describeWaitReason } from "../wait-reasons.js";
import { type SpentTables, buildSpentTables } from "./spending.js";

/** One event of a run, and what the log says up to it. */
export interface Moment {
  state: RunState;
  spans: readonly Span[];
  /** It is the log's end and no process drives the run, so nothing is at work, whatever phase a task is in. */
  idle: boolean;
}

export interface TaskCard {
  key: string;
  id: string;
  title: string;
  needs: string[];
  status: TaskStatus | "interrupted";
  phase: string;
  /** The phase of a running task in words, or else its status. */
  label: string;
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

export interface Overview {
  run: string;
  name: string;
  status: RunStatus | "stopped";
  troubles: RunProblem[];
  branch: string;
  /** The run records a conversation, so it has no branch and no final validation. */
  conversation: boolean;
  head: string;
  started: number;
  tally: TaskCounts;
  tasks: TaskCard[];
  validation: { status: string; findings: readonly Finding[]; evidence: readonly Evidence[] };
  assumptions: string[];
  usage: Totals;
  spent: SpentTables;
  /** The view shows the state after this event. */
  event: EventRow;
  /** That event and those before it, the latest first. */
  recent: EventRow[];
}

export function buildTaskCard({ state, idle }: Moment, task: TaskState): TaskCard {
  const { id, spec, phase, attempts, attempt } = task;
  const status = idle && getTaskStatus(task) === "running" ? "interrupted" : getTaskStatus(task);
  const isRerun = phase === "validating" && attempt?.firstFailure !== undefined;
  const explain = (): string => {
    if (status === "interrupted") return `It was ${phase} when the run stopped.`;
    if (needsAttention(task)) return explainTask(task).join(" ");
    return describeWaitReason(state, task) ?? describeTaskStatus(task);
  };
  return {
    key: toTaskSlug(id),
    id: toOneLine(id, 200),
    title: toOneLine(spec.title, 200),
    needs: spec.needs.map(toTaskSlug),
    status,
    phase,
    label: status !== "running" ? status : isRerun ? "running the gate again" : phase,
    attempts,
    note: toOneLine(explain()),
    attention: needsAttention(task),
  };
}

export function buildEventRow(event: Event): EventRow {
  const { seq, at, type, task } = event;
  const key = task === undefined ? undefined : toTaskSlug(task);
  return { seq, time: Date.parse(at), type, key, sentence: toOneLine(describeEvent(event)), notable: isNotable(event) };
}

/** `earlier` are the events just before `event`, oldest first. */
export function buildOverview(moment: Moment, event: Event, earlier: readonly Event[]): Overview {
  const { state, spans } = moment;
  const { plan, validation } = state;
  return {
    run: state.run,
    name: toOneLine(plan.name, 200),
    status: state.phase === "halted" ? "stopped" : getRunStatus(state),
    troubles: listRunProblems(state),
    branch: nameRunBranch(state.run),
    conversation: state.started.conversation !== undefined,
    head: state.head,
    started: Date.parse(state.started.at),
    tally: countTasksByStatus(state),
    tasks: listTasks(state).map((task) => buildTaskCard(moment, task)),
    validation: { status: validation.status, findings: validation.findings, evidence: validation.evidence },
    assumptions: [...plan.assumptions, ...plan.assumed],
    usage: state.usage,
    spent: buildSpentTables(state, spans),
    event: buildEventRow(event),
    recent: [...earlier, event].map(buildEventRow).reverse(),
  };
}
