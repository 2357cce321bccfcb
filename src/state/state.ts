// The state that a log's events add up to (I2).
// Each `phase` is a machine's state, and the rest records what events said.
import { BadInput, requireDefined } from "../base/errors.js";
import { suggest } from "../base/text/suggest.js";
import type { Credit, Supplied } from "../events/parts.js";
import type { DataOf, Event, Inspection } from "../events/schema.js";
import type { Action, Report } from "../model/agent-output.js";
import type { Evidence, Finding } from "../model/findings.js";
import type { ReviewItem } from "../model/review.js";
import type { Settings } from "../model/settings.js";
import type { Suggestion } from "../model/suggestion.js";
import type { Plan, Task } from "../model/task.js";
import type { Answer } from "../protocol/messages.js";
import { type Table, findRow, listRows } from "./table.js";
import type { Spending, Totals } from "./usage.js";

export type RunPhase = "running" | "validating" | "halted" | "waiting" | "done" | "gaps" | "cancelled";
export type QueuePhase = "stacked" | "alone" | "moving";
export type TaskPhase =
  | "pending"
  | "proposing"
  | "reviewing"
  | "auditing"
  | "executing"
  | "proving"
  | "challenging"
  | "validating"
  | "landing"
  | "refused"
  | "waiting"
  | "cleared"
  | "done"
  | "failed"
  | "blocked"
  | "skipped";

/** The state of one attempt. Each dispatch creates a new one. */
export interface Attempt {
  readonly base: string;
  readonly slot: number;
  readonly agent?: string;
  /** No other task may land before it. */
  readonly turn?: boolean;
  readonly round: number;
  readonly proposal: readonly Action[];
  readonly approved: readonly Action[];
  /** The paths of the calls that were allowed. */
  readonly touched: readonly string[];
  /** The last verdict's objections. */
  readonly objections: readonly Finding[];
  /** The last call of the job in flight, so that a repeat gets the same answer (I4). */
  readonly lastCall?: { number: number; answer: Answer };
  /** A call of the job in flight was escalated to a person; `objections` says why. */
  readonly escalated?: boolean;
  readonly work: string | null;
  /** Jobs since `work` that ended without a result. */
  readonly unfinished: readonly number[];
  readonly report?: Report;
  /** What the reviewer said of the last proposal or report, and how often it was asked. */
  readonly review?: { asked: number; findings: readonly Finding[] };
  /** The auditor's questions about its work, once they were put to the reviewer, and its answers. */
  readonly questions?: { asked: readonly string[]; answers: readonly ReviewItem[] };
  /** What came of the challenge to its work. */
  readonly challenge?: DataOf<"challenge.submitted">;
  /** The gate that was last ordered: the tasks it is stacked on, and its result once there is one. */
  readonly gate?: { ahead: readonly string[]; result?: Inspection };
  /** The failed gate that a rerun is checking. */
  readonly firstFailure?: Inspection;
  readonly evidence: readonly Evidence[];
  readonly approval?: Event<"report.validated">;
  /** The blob that lists its artifacts. */
  readonly artifacts?: string;

  /** Set when its work is not an executor's. */
  readonly supplied?: Supplied;
  /** The job that a person let execute. */
  readonly launch?: number;
  /** The calls that a person approved, less the commands that have run. */
  readonly granted?: readonly Action[];
  /** The objections to its result that a person waived. */
  readonly waived?: readonly Finding[];
  /** The call that was last escalated, and the amendment that was last suggested. */
  readonly asked?: Action;
  readonly suggestion?: Suggestion;
  /** The last event that passed people's notes on to the agent. */
  readonly heard?: number;
  /** The last job that its own agent finished. The next one may continue that job's conversation. */
  readonly lastPhaseJob?: number;
  /** What the agent of the attempt before it proposed and reported. */
  readonly before?: Pick<Attempt, "proposal" | "report">;
}

export interface TaskState {
  readonly id: string;
  readonly position: number;
  readonly spec: Task;
  readonly phase: TaskPhase;
  /** The job that it is waiting for. */
  readonly job: number | null;
  /** The number of the current or last attempt, how many are used up, and how many it may use. */
  readonly attempts: number;
  readonly used: number;
  readonly allowed: number;
  /** How many clashes it has had that used no attempt. */
  readonly conflicts: number;
  readonly lostJobs: number;
  readonly rateLimits: number;
  readonly attempt?: Attempt;
  /** Why the last attempt failed, and its work. */
  readonly feedback: readonly Finding[];
  readonly previous?: { base: string; commit: string };
  /** The findings of all its attempts. */
  readonly findings: readonly Finding[];
  readonly kept: readonly string[];
  /** What it waits on, since which event, and the phase that it left. It stays while the task is `cleared`. */
  readonly waiting?: DataOf<"task.waiting"> & { seq: number; phase: TaskPhase };
  /** The approval with which it goes on, once it has a slot. */
  readonly clearance?: DataOf<"task.approved">;
  /** The command that a person approved in advance. */
  readonly authorised?: string;
  /** How often a person has let it execute. */
  readonly launches: number;
  /** Work that its next attempt validates instead of running an agent. */
  readonly supplied?: Supplied;
  /** Set when its work was made outside this run. */
  readonly credit?: Credit;
  readonly notes: readonly (DataOf<"task.told"> & { seq: number })[];
  /** Its last commit, and that one's parent. */
  readonly landed?: Supplied["change"];
  /** The task whose failure caused it to be skipped. */
  readonly heldUpBy?: string;
  readonly commit: string | null;
  readonly paths: readonly string[];
  readonly usage: Totals;
  readonly spending: readonly Spending[];
}

/** Work that is to be put under a ref. */
export interface WorkToKeep {
  readonly job: number;
  readonly task: string;
  readonly ref: string;
  readonly work: string | null;
  readonly unfinished: readonly number[];
}

export interface Validation {
  readonly status: "pending" | "passed" | "failed";
  readonly job: number | null;
  readonly commands: readonly string[];
  readonly findings: readonly Finding[];
  readonly evidence: readonly Evidence[];
  readonly lostJobs: number;
}

export const NOT_VALIDATED: Validation = {
  status: "pending",
  job: null,
  commands: [],
  findings: [],
  evidence: [],
  lostJobs: 0,
};

/** The status of the plan's kill criteria. */
export interface Criteria {
  /** The heads that are still to be checked; `job` is checking the first. */
  readonly due: readonly string[];
  readonly job: number | null;
  /** The criteria have not been checked since they changed, or since a person reopened the run that they stopped. */
  readonly stale: boolean;
  /** While there are any, nothing new starts. */
  readonly findings: readonly Finding[];
  readonly lostJobs: number;
}

export interface RunState {
  readonly run: string;
  readonly seq: number;
  readonly hash: string;
  readonly phase: RunPhase;
  /** Why it is halted or waiting. */
  readonly reason?: string;
  /** While the run waits, this says that it waits only for decisions on its tasks. */
  readonly waitsForTasks?: boolean;
  readonly started: Omit<DataOf<"run.started">, "plan" | "settings"> & { at: string };
  readonly plan: Omit<Plan, "tasks">;
  /** The plan as its pinned text reads. An amendment is what differs from this. */
  readonly written: Plan;
  /** The amendments that executors suggested, that were accepted, and that the plan's text does not have yet. */
  readonly accepted: readonly { seq: number; task: string; suggestion: Suggestion }[];
  readonly settings: Settings;
  readonly head: string;
  readonly tree: string;

  readonly tasks: Table<TaskState>;
  readonly dependents: ReadonlyMap<string, readonly string[]>;
  /** The positions, ascending, of the pending tasks whose needs are done. */
  readonly ready: readonly number[];
  /** The tasks that hold a slot. */
  readonly active: readonly string[];
  /** The tasks that have clashed and wait to start again, in the order in which they began to wait. */
  readonly clashed: readonly string[];
  readonly queue: {
    readonly phase: QueuePhase;
    readonly tasks: readonly string[];
    /** How many tasks have left the queue as done, and how many failed gates have been run again. */
    readonly done: number;
    readonly reruns: number;
  };
  readonly keeping: readonly WorkToKeep[];
  /** `seq` is the event that recorded the account's rate limit. */
  readonly resting: readonly (DataOf<"account.resting"> & { seq: number })[];
  /** When the whole run began to wait for rate limits, and when that ends. `until` is unset while an account is tried. */
  readonly rest?: { since: number; until?: number };
  readonly validation: Validation;
  readonly criteria: Criteria;
  readonly cancelled?: DataOf<"run.cancelled"> & { seq: number };
  /** The lists of the done tasks' artifacts, as blobs, oldest first. */
  readonly artifacts: readonly { task: string; list: string }[];
  /** Some of its work was made on another base's history. */
  readonly transplanted?: boolean;
  /** How it began, if it is a fork onto a new base. */
  readonly forked?: Pick<DataOf<"run.forked">, "from" | "seq" | "validated" | "paused">;
  /** The policies that failed in the latest verdict of a type, and how often in a row they did so for that cause. */
  readonly policyFailures?: readonly { verdict: string; policy: string; cause: string; count: number }[];
  /** The id of the repair task, once there is one. */
  readonly repair?: string;
  readonly usage: Totals;
  readonly spending: readonly Spending[];
}

export function getTask(state: RunState, id: string): TaskState {
  return requireDefined(findRow(state.tasks, id), `task ${id}`);
}

/** Returns the task that a person named, or throws BadInput with a suggestion. */
export function requireNamedTask(state: RunState, id: string): TaskState {
  const task = findRow(state.tasks, id);
  if (task) return task;
  throw new BadInput(`The run ${state.run} has no task "${id}". ${suggest(id, [...state.tasks.positions.keys()])}`);
}

export function listTasks(state: RunState): TaskState[] {
  return listRows(state.tasks);
}

/**
 * Returns the plan's tasks whose work is on the branch.
 * One that was reopened counts, whatever happened to it later.
 */
export function listLandedTasks(state: RunState): TaskState[] {
  return listTasks(state).filter(
    ({ id, phase, commit, spec, credit }) =>
      (phase === "done" || commit !== null) && id !== state.repair && !credit?.adopted && !spec.omitted,
  );
}

export function getAttempt(task: TaskState): Attempt {
  return requireDefined(task.attempt, `the attempt of task ${task.id}`);
}

/** Returns the lowest slot number that no active task holds. */
export function findFreeSlot(state: RunState): number {
  const taken = state.active.map((id) => getAttempt(getTask(state, id)).slot);
  let slot = 0;
  while (taken.includes(slot)) slot++;
  return slot;
}

export function isFinished({ phase }: RunState): boolean {
  return phase === "done" || phase === "gaps" || phase === "cancelled";
}

/** Whether the run has work to do without anyone's help. */
export function isLive({ phase }: RunState): boolean {
  return phase === "running" || phase === "validating";
}
