// The run state: what `status`, `run` and `replay` print.
import { EXIT } from "../base/errors.js";
import type { Finding } from "../model/findings.js";
import { nameRunBranch } from "../model/refs.js";
import { type RunState, type TaskState, listTasks } from "../state/state.js";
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

export function getRunStatus({ phase }: RunState): RunStatus {
  return phase === "validating" || phase === "halted" ? "running" : phase;
}

export function getTaskStatus({ phase }: TaskState): TaskStatus {
  if (phase === "cleared") return "pending";
  const resting: readonly string[] = ["pending", "waiting", "done", "failed", "blocked", "skipped"];
  return resting.includes(phase) ? (phase as TaskStatus) : "running";
}

export function buildTaskView(task: TaskState): TaskView {
  const { id, spec, attempts, commit, kept, findings, usage, spending } = task;
  return { id, title: spec.title, status: getTaskStatus(task), attempts, commit, kept, findings, usage, spending };
}

export function buildRunView(state: RunState, log: string): RunView {
  const { run, reason, seq, head, validation, plan, usage } = state;
  return {
    run,
    status: getRunStatus(state),
    reason,
    seq,
    log,
    branch: nameRunBranch(run),
    base: state.started.base,
    head,
    validation: { status: validation.status, findings: validation.findings },
    findings: state.criteria.findings,
    assumptions: [...plan.assumptions, ...plan.assumed],
    usage,
    spending: state.spending,
    tasks: listTasks(state).map(buildTaskView),
  };
}

/** The exit code of a run that has finished or stopped. */
export function chooseExitCode(state: RunState): number {
  const codes = {
    done: EXIT.ok,
    gaps: EXIT.gaps,
    cancelled: EXIT.gaps,
    waiting: EXIT.waiting,
    running: EXIT.cannotGoOn,
  };
  return codes[getRunStatus(state)];
}
