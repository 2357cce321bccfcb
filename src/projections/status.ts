// The run state: what `status`, `run` and `replay` print.
import { EXIT } from "../base/errors.js";
import type { Finding } from "../model/findings.js";
import { runBranch } from "../model/refs.js";
import { type RunState, type TaskState, tasksOf } from "../state/state.js";
import type { Spending, Totals } from "../state/usage.js";

export type RunStatus = "running" | "waiting" | "done" | "gaps" | "cancelled";
export type TaskStatus = "pending" | "running" | "waiting" | "done" | "failed" | "blocked" | "skipped";

export interface TaskView {
  id: string;
  title: string;
  status: TaskStatus;
  attempts: number;
  commit: string | null;
  kept: readonly string[];
  findings: readonly Finding[];
  usage: Totals;
  spending: readonly Spending[];
}

export interface RunView {
  run: string;
  status: RunStatus;
  /** Why it is waiting, or why it had to stop. */
  reason?: string;
  seq: number;
  log: string;
  branch: string;
  base: string;
  head: string;
  validation: { status: "pending" | "passed" | "failed"; findings: readonly Finding[] };
  /** Findings about the plan itself: the kill criteria that failed. */
  findings: readonly Finding[];
  assumptions: string[];
  usage: Totals;
  spending: readonly Spending[];
  tasks: TaskView[];
}

export function runStatus({ phase }: RunState): RunStatus {
  return phase === "validating" || phase === "halted" ? "running" : phase;
}

export function taskStatus({ phase }: TaskState): TaskStatus {
  if (phase === "cleared") return "pending";
  const resting: readonly string[] = ["pending", "waiting", "done", "failed", "blocked", "skipped"];
  return resting.includes(phase) ? (phase as TaskStatus) : "running";
}

export function taskView(task: TaskState): TaskView {
  const { id, spec, attempts, commit, kept, findings, usage, spending } = task;
  return { id, title: spec.title, status: taskStatus(task), attempts, commit, kept, findings, usage, spending };
}

export function runView(state: RunState, log: string): RunView {
  const { run, reason, seq, head, validation, plan, usage } = state;
  return {
    run,
    status: runStatus(state),
    reason,
    seq,
    log,
    branch: runBranch(run),
    base: state.started.base,
    head,
    validation: { status: validation.status, findings: validation.findings },
    findings: state.criteria.findings,
    assumptions: [...plan.assumptions, ...plan.assumed],
    usage,
    spending: state.spending,
    tasks: tasksOf(state).map(taskView),
  };
}

/** The exit code of a run that has finished or stopped. */
export function exitCodeOf(state: RunState): number {
  const codes = {
    done: EXIT.ok,
    gaps: EXIT.gaps,
    cancelled: EXIT.gaps,
    waiting: EXIT.waiting,
    running: EXIT.cannotGoOn,
  };
  return codes[runStatus(state)];
}
