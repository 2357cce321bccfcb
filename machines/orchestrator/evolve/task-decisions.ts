// Reducers for people's decisions about a task.
import { requireDefined } from "../../../src/base/errors.js";
import type { Supplied } from "../../../src/events/parts.js";
import type { Event } from "../../../src/events/schema.js";
import { withSuggestion } from "../../../src/model/suggestion.js";
import { type Attempt, type TaskState, getAttempt } from "../../../src/state/state.js";

/**
 * Returns the fields of an attempt that no agent executes, because its work was supplied and only needs to be judged.
 */
export function createSuppliedAttempt(supplied: Supplied): Partial<Attempt> {
  const { origin, change, artifacts } = supplied;
  const report = { status: "PASS" as const, summary: "", files_modified: [], files_created: [], concerns: [] };
  const work = origin === "amendment" || !change ? { work: null } : { work: change.commit, base: change.base };
  return { supplied, ...work, artifacts, report, unfinished: [], review: undefined };
}

/** Returns what an approval changes in the attempt, which continues as the job `seq`. */
function applyApproval(task: TaskState, seq: number): Partial<Attempt> {
  const { on, next, done } = requireDefined(task.clearance, "the approval");
  const { proposal, approved, asked, granted = [], waived = [], round } = getAttempt(task);
  const launch = next === "execute" && on !== "amendment" ? seq : undefined;
  if (done) return createSuppliedAttempt(done);
  switch (on) {
    case "launch":
    case "proposal":
      return { launch, approved: proposal, granted: proposal };
    case "action": {
      const call = requireDefined(asked, "the escalated call");
      return { launch, approved: [...approved, call], granted: [...granted, call] };
    }
    case "result":
      return { waived: [...waived, ...(task.waiting?.findings ?? [])] };
    case "amendment":
      return { launch, approved: [], granted: [], report: undefined, round: round + 1 };
  }
}

/** Ends the task's attempt without a verdict. */
function endAttempt(task: TaskState): TaskState {
  const { base, work } = getAttempt(task);
  const previous = work === null ? task.previous : { base, commit: work };
  return { ...task, job: null, waiting: undefined, clearance: undefined, previous };
}

export function recordAuthorisation(task: TaskState, event: Event<"task.authorised">): TaskState {
  return { ...task, authorised: event.data.command };
}

export function recordApproval(task: TaskState, event: Event<"task.approved">): TaskState {
  return { ...task, clearance: event.data };
}

export function dropApproval(task: TaskState): TaskState {
  return { ...task, clearance: undefined };
}

export function resumeApprovedTask(task: TaskState, event: Event<"task.resumed">): TaskState {
  const { next, slot } = event.data;
  const fresh = { slot, objections: [], gate: undefined, firstFailure: undefined };
  const attempt = { ...getAttempt(task), ...fresh, ...applyApproval(task, event.seq) };
  const launches = task.launches + Number(next === "execute" || task.clearance?.done !== undefined);
  const job = next === "validate" ? null : event.seq;
  return { ...task, attempt, launches, job, waiting: undefined, clearance: undefined };
}

export function recordRejection(task: TaskState, event: Event<"task.rejected">): TaskState {
  const { findings } = event.data;
  const feedback = [...findings, ...(task.waiting?.findings ?? [])];
  return { ...endAttempt(task), used: task.used + 1, findings: [...task.findings, ...findings], feedback };
}

export function recordWithdrawal(task: TaskState): TaskState {
  const attempt = getAttempt(task);
  const inFlight = task.job !== null && (task.phase === "executing" || task.phase === "proving") ? [task.job] : [];
  return {
    ...endAttempt(task),
    attempt: { ...attempt, unfinished: [...attempt.unfinished, ...inFlight] },
    feedback: task.waiting?.findings.length ? task.waiting.findings : task.feedback,
    supplied: attempt.supplied,
  };
}

export function recordReopenedTask(task: TaskState, event: Event<"task.reopened">): TaskState {
  const { cause, attempts, supplied } = event.data;
  if (cause === "needs") return { ...task, heldUpBy: undefined, waiting: undefined, clearance: undefined };
  const afterSuccess = task.phase === "done" && { used: task.attempts, feedback: [], previous: undefined };
  const reopened = { ...task, ...afterSuccess, supplied, conflicts: 0, lostJobs: 0, rateLimits: 0 };
  return { ...reopened, allowed: reopened.used + attempts };
}

export function recordCarriedWork(task: TaskState, event: Event<"task.carried">): TaskState {
  const { supplied, findings, credit } = event.data;
  return { ...task, supplied, credit, allowed: 1, findings, feedback: findings };
}

export function dropLanding(task: TaskState): TaskState {
  const attempt = { ...getAttempt(task), approval: undefined, gate: undefined, firstFailure: undefined };
  return { ...task, job: null, attempt };
}

export function addTaskNote(task: TaskState, event: Event<"task.told">): TaskState {
  return { ...task, notes: [...task.notes, { seq: event.seq, ...event.data }] };
}

export function recordSuggestion(task: TaskState, event: Event<"amendment.suggested">): TaskState {
  return { ...task, attempt: { ...getAttempt(task), suggestion: event.data } };
}

export function applySuggestionToTask(task: TaskState, event: Event<"amendment.accepted">): TaskState {
  return { ...task, spec: withSuggestion(task.spec, event.data.suggestion) };
}
