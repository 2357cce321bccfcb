// `owed` lists the jobs that the state is waiting for. Recovery needs nothing else.
import { parseDuration } from "../../src/base/text/duration.js";
import type { Phase } from "../../src/events/schema.js";
import { type RunState, type TaskPhase, type TaskState, getAttempt, getTask, isLive } from "../../src/state/state.js";
import { findAwaitedTask } from "../../src/state/turns.js";
import { findAssignee } from "./assignee.js";
import { findFreeAccount, listRestingAccounts } from "./decide/accounts.js";

export interface Owed {
  id: number;
  /** `land` and `keep` are the orchestrator's own; `phase` is an executor's; the rest are an auditor's. */
  kind: "phase" | "proposal" | "gate" | "validation" | "land" | "keep";
  task?: string;
  /** Every account of its agent is rate-limited. The job may continue if it is running, but must not be started. */
  held?: boolean;
}

const AGENT_PHASES: Partial<Record<TaskPhase, Phase>> = {
  proposing: "propose",
  executing: "execute",
  proving: "evidence",
  reviewing: "review",
  challenging: "challenge",
};
const OTHER_KINDS: Partial<Record<TaskPhase, Owed["kind"]>> = {
  auditing: "proposal",
  validating: "gate",
  landing: "land",
};

/** Returns the phase that the task's agent is in, if it is in one. */
export function getAgentPhase(task: TaskState): Phase | undefined {
  return AGENT_PHASES[task.phase];
}

export function owed(state: RunState): Owed[] {
  if (!isLive(state)) return [];
  const jobs: Owed[] = state.keeping.map(({ job, task }) => ({ id: job, kind: "keep", task }));
  if (state.validation.job !== null) jobs.push({ id: state.validation.job, kind: "validation" });
  if (state.criteria.job !== null) jobs.push({ id: state.criteria.job, kind: "validation" });
  for (const id of state.active) {
    const task = getTask(state, id);
    if (task.job === null) continue;
    const kind = OTHER_KINDS[task.phase] ?? "phase";
    if (kind === "gate" && !mayGate(state, task)) continue;
    const held =
      kind === "phase" &&
      state.resting.length > 0 &&
      findFreeAccount(state, findAssignee(state, task).agent) === undefined;
    jobs.push({ id: task.job, kind, task: id, held });
  }
  return jobs;
}

/** No gate runs during a rerun, or on top of a change that has left the queue. */
function mayGate({ queue }: RunState, task: TaskState): boolean {
  if (queue.phase === "alone") return queue.tasks[0] === task.id;
  return getAttempt(task).gate?.ahead.every((id) => queue.tasks.includes(id)) ?? false;
}

/** Returns when the first rate limit ends, if every active task is waiting for an account. */
export function findFirstLimitEnd(state: RunState): { agents: string[]; until: number } | undefined {
  if (state.resting.length === 0 || state.keeping.length > 0) return undefined;
  const rests = [];
  const queueStandsStill = findAwaitedTask(state) !== undefined;
  for (const id of state.active) {
    const task = getTask(state, id);
    if (queueStandsStill && task.phase === "validating") continue;
    const own = getAgentPhase(task) && listRestingAccounts(state, findAssignee(state, task).agent);
    // A job that was ordered before the last account was rate-limited may still be at work.
    if (!own || own.some(({ seq }) => seq > (task.job ?? 0))) return undefined;
    rests.push(...own);
  }
  if (rests.length === 0) return undefined;
  return { agents: [...new Set(rests.map(({ agent }) => agent))], until: Math.min(...rests.map(({ until }) => until)) };
}

/** Returns when a run that waits for an account reaches its `max_wait`. */
export function findWaitDeadline(state: RunState): number | undefined {
  const { rest, settings } = state;
  if (!rest || settings.max_wait === undefined || !findFirstLimitEnd(state)) return undefined;
  return rest.since + (parseDuration(settings.max_wait) ?? 0);
}

/** Returns when the next `tick` is due, if one is. */
export function findNextAlarm(state: RunState): number | undefined {
  if (!isLive(state) || state.resting.length === 0) return undefined;
  return Math.min(findWaitDeadline(state) ?? Infinity, ...state.resting.map(({ until }) => until));
}
