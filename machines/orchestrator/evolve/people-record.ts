// What people's decisions add to a task's record.
import { present } from "../../../src/base/errors.js";
import type { Supplied } from "../../../src/events/parts.js";
import type { Event } from "../../../src/events/schema.js";
import { withSuggestion } from "../../../src/model/suggestion.js";
import { type Attempt, type TaskState, attemptOf } from "../../../src/state/state.js";

/** What an attempt holds when nobody executes it, and its work goes straight to be judged. */
export function suppliedAttempt(supplied: Supplied): Partial<Attempt> {
  const { origin, change, artifacts } = supplied;
  const report = { status: "PASS" as const, summary: "", files_modified: [], files_created: [], concerns: [] };
  const work = origin === "amendment" || !change ? { work: null } : { work: change.commit, base: change.base };
  return { supplied, ...work, artifacts, report, unfinished: [], review: undefined };
}

/** What an approval adds to the attempt, now that it goes on as the job `seq`. */
function approved(task: TaskState, seq: number): Partial<Attempt> {
  const { on, next, done } = present(task.clearance, "the approval");
  const { proposal, approved, asked, granted = [], waived = [], round } = attemptOf(task);
  const launch = next === "execute" && on !== "amendment" ? seq : undefined;
  if (done) return suppliedAttempt(done);
  switch (on) {
    case "launch":
    case "proposal":
      return { launch, approved: proposal, granted: proposal };
    case "action": {
      const call = present(asked, "the escalated call");
      return { launch, approved: [...approved, call], granted: [...granted, call] };
    }
    case "result":
      return { waived: [...waived, ...(task.waiting?.findings ?? [])] };
    case "amendment":
      return { launch, approved: [], granted: [], report: undefined, round: round + 1 };
  }
}

/** The task once its attempt is over unjudged. */
function ended(task: TaskState): TaskState {
  const { base, work } = attemptOf(task);
  const previous = work === null ? task.previous : { base, commit: work };
  return { ...task, job: null, waiting: undefined, clearance: undefined, previous };
}

export function recordDecision(task: TaskState, event: Event): TaskState {
  switch (event.type) {
    case "task.authorised":
      return { ...task, authorised: event.data.command };
    case "task.approved":
      return { ...task, clearance: event.data };
    case "approval.lapsed":
      return { ...task, clearance: undefined };
    case "task.resumed": {
      const { next, slot } = event.data;
      const fresh = { slot, objections: [], gate: undefined, firstFailure: undefined };
      const attempt = { ...attemptOf(task), ...fresh, ...approved(task, event.seq) };
      const launches = task.launches + Number(next === "execute" || task.clearance?.done !== undefined);
      const job = next === "validate" ? null : event.seq;
      return { ...task, attempt, launches, job, waiting: undefined, clearance: undefined };
    }
    case "task.rejected": {
      const { findings } = event.data;
      const feedback = [...findings, ...(task.waiting?.findings ?? [])];
      return { ...ended(task), used: task.used + 1, findings: [...task.findings, ...findings], feedback };
    }
    case "attempt.withdrawn": {
      const attempt = attemptOf(task);
      const inFlight = task.job !== null && (task.phase === "executing" || task.phase === "proving") ? [task.job] : [];
      return {
        ...ended(task),
        attempt: { ...attempt, unfinished: [...attempt.unfinished, ...inFlight] },
        feedback: task.waiting?.findings.length ? task.waiting.findings : task.feedback,
        supplied: attempt.supplied,
      };
    }
    case "task.reopened": {
      const { cause, attempts, supplied } = event.data;
      if (cause === "needs") return { ...task, heldUpBy: undefined, waiting: undefined, clearance: undefined };
      const afterSuccess = task.phase === "done" && { used: task.attempts, feedback: [], previous: undefined };
      const reopened = { ...task, ...afterSuccess, supplied, conflicts: 0, lostJobs: 0, rateLimits: 0 };
      return { ...reopened, allowed: reopened.used + attempts };
    }
    case "task.carried": {
      const { supplied, findings } = event.data;
      return { ...task, supplied, allowed: 1, findings, feedback: findings };
    }
    case "task.told":
      return { ...task, notes: [...task.notes, { seq: event.seq, ...event.data }] };
    case "amendment.suggested":
      return { ...task, attempt: { ...attemptOf(task), suggestion: event.data } };
    case "amendment.accepted":
      return { ...task, spec: withSuggestion(task.spec, event.data.suggestion) };
    default:
      return task;
  }
}
