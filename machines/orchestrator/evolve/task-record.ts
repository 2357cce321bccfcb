// What each event adds to its task's record. No rule lives here: an old log must fold the same under new rules (I13).
import { LIMITS } from "../../../src/base/limits.js";
import type { Event } from "../../../src/events/schema.js";
import { writtenPath } from "../../../src/model/actions.js";
import { type Finding, objections } from "../../../src/model/findings.js";
import type { Task } from "../../../src/model/task.js";
import { afterCall } from "../../../src/policies/grants.js";
import { changedAttempt, changedTask } from "../../../src/state/copies.js";
import { type Attempt, type TaskState, attemptOf } from "../../../src/state/state.js";
import { NO_USAGE } from "../../../src/state/usage.js";
import { taskChart } from "../task.js";
import { answerOf } from "./answers.js";
import { recordDecision, suppliedAttempt } from "./people-record.js";
import { withUsage } from "./usage.js";

export function newTask(spec: Task): TaskState {
  const phase = spec.omitted === undefined ? taskChart.initial : spec.omitted === "done" ? "done" : "skipped";
  const counts = {
    attempts: 0,
    used: 0,
    allowed: spec.attempts,
    conflicts: 0,
    lostJobs: 0,
    rateLimits: 0,
    launches: 0,
  };
  const lists = { feedback: [], findings: [], kept: [], paths: [], notes: [], spending: [] };
  return { id: spec.id, position: 0, spec, phase, job: null, commit: null, usage: NO_USAGE, ...counts, ...lists };
}

function during(task: TaskState, change: Partial<Attempt>, findings: readonly Finding[] = []): TaskState {
  const all = findings.length > 0 ? [...task.findings, ...findings] : task.findings;
  return changedTask(task, { findings: all, attempt: changedAttempt(attemptOf(task), change) });
}

/** The task now waits for the job that this event orders, or for none. */
function awaiting(task: TaskState, job: number | null): TaskState {
  return changedTask(during(task, { lastCall: undefined, escalated: undefined }), { job });
}

function recordCall(
  task: TaskState,
  event: Event<"action.audited" | "question.answered" | "usage.recorded">,
): TaskState {
  const lastCall = { number: event.data.call, answer: answerOf(event) };
  if (event.type === "usage.recorded") return withUsage(during(task, { lastCall }), event);
  const heard = event.data.told && { heard: event.seq };
  if (event.type === "question.answered") return during(task, { lastCall, ...heard });
  const { findings, action } = event.data;
  const { touched, granted, escalated } = attemptOf(task);
  const path = lastCall.answer.allow ? writtenPath(action) : undefined;
  const change = {
    lastCall,
    touched: path === undefined || path === "." || touched.includes(path) ? touched : [...touched, path],
    ...heard,
    ...(granted && lastCall.answer.allow && { granted: afterCall(granted, action) }),
    ...(lastCall.answer.stop && !escalated && { escalated: true, objections: objections(findings), asked: action }),
  };
  return during(task, change, task.findings.length < LIMITS.callFindingsPerTask ? findings : []);
}

export function recordTask(task: TaskState, event: Event): TaskState {
  switch (event.type) {
    case "task.dispatched": {
      const { next, base, slot, agent } = event.data;
      const lists = { proposal: [], approved: [], touched: [], objections: [], unfinished: [], evidence: [] };
      const launch = task.authorised !== undefined && task.authorised === task.spec.run ? event.seq : undefined;
      const supplied = task.supplied && suppliedAttempt(task.supplied);
      return changedTask(task, {
        job: next === "validate" ? null : event.seq,
        attempts: task.used + 1,
        attempt: { base, slot, agent, round: 1, work: null, launch, ...lists, ...supplied },
        launches: task.launches + Number(launch !== undefined),
        waiting: undefined,
        supplied: undefined,
        authorised: undefined,
      });
    }
    case "action.audited":
    case "question.answered":
    case "usage.recorded":
      return recordCall(task, event);
    case "phase.finished": {
      const { work, artifacts } = event.data;
      return withUsage(work === undefined ? task : during(task, { work, artifacts, unfinished: [] }), event);
    }
    case "job.stopped": {
      const { job, reason } = event.data;
      const counts = {
        lostJobs: task.lostJobs + Number(reason === "lost"),
        rateLimits: task.rateLimits + Number(reason === "rate_limit"),
      };
      if (task.phase === "validating") return { ...awaiting(during(task, { gate: undefined }), null), ...counts };
      const { unfinished } = attemptOf(task);
      const leftWork = task.phase === "executing" || task.phase === "proving";
      return {
        ...awaiting(during(task, { unfinished: leftWork ? [...unfinished, job] : unfinished }), event.seq),
        ...counts,
      };
    }
    case "proposal.submitted":
      return awaiting(
        during(task, { proposal: event.data.proposed_actions, review: undefined, launch: undefined }),
        event.seq,
      );
    case "review.submitted": {
      const review = { asked: (attemptOf(task).review?.asked ?? 0) + 1, findings: event.data.findings };
      return awaiting(during(task, { review }), event.data.next === "validate" ? null : event.seq);
    }
    case "proposal.audited": {
      const { next, findings } = event.data;
      const { round, proposal } = attemptOf(task);
      const change = {
        objections: objections(findings),
        approved: next === "execute" ? proposal : [],
        round: next === "revise" ? round + 1 : round,
      };
      return awaiting(during(task, change, findings), next === "refuse" ? null : event.seq);
    }
    case "report.submitted": {
      const { next, findings, ...report } = event.data;
      // Being asked for evidence is no finding against the task unless the second report lacks it too.
      const recorded = during(
        task,
        { report, objections: objections(findings), review: undefined },
        next === "evidence" ? [] : findings,
      );
      return awaiting(recorded, next === "evidence" || next === "review" ? event.seq : null);
    }
    case "gate.ordered": {
      const { gate, firstFailure } = attemptOf(task);
      const rechecked = event.data.next === "alone" ? (firstFailure ?? gate?.result) : undefined;
      return awaiting(during(task, { gate: { ahead: event.data.ahead }, firstFailure: rechecked }), event.seq);
    }
    case "gate.finished":
      return awaiting(during(task, { gate: { ahead: attemptOf(task).gate?.ahead ?? [], result: event.data } }), null);
    case "report.validated": {
      const { status, findings, evidence, landing } = event.data;
      const approval = status === "approved" ? event : undefined;
      const change = { objections: objections(findings), evidence, approval };
      return awaiting(during(task, change, findings), landing ? event.seq : null);
    }
    case "task.landed": {
      const { commit, paths } = event.data;
      const base = attemptOf(task).approval?.data.landing?.parent;
      const landed = base === undefined ? undefined : { base, commit };
      return changedTask(task, { job: null, commit, landed, paths: [...task.paths, ...paths] });
    }
    case "attempt.failed": {
      const { findings, free } = event.data;
      const { base, work, objections: standing } = attemptOf(task);
      return {
        ...awaiting(during(task, {}, findings), null),
        used: task.used + Number(!free),
        conflicts: task.conflicts + Number(free),
        feedback: findings.length > 0 ? objections(findings) : standing,
        previous: work === null ? task.previous : { base, commit: work },
      };
    }
    case "task.waiting":
      return { ...awaiting(task, null), waiting: { ...event.data, seq: event.seq, phase: task.phase } };
    case "task.skipped":
      return { ...task, heldUpBy: event.data.because };
    case "work.kept": {
      const { ref, commit } = event.data;
      return commit === null || task.kept.includes(ref) ? task : { ...task, kept: [...task.kept, ref] };
    }
    default:
      return recordDecision(task, event);
  }
}
