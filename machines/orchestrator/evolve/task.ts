// Reducers for the events of a task's attempts.
import { LIMITS } from "../../../src/base/limits.js";
import type { Event } from "../../../src/events/schema.js";
import { findWrittenPath } from "../../../src/model/actions.js";
import { type Finding, selectObjections } from "../../../src/model/findings.js";
import type { Task } from "../../../src/model/task.js";
import { listRemainingGrants } from "../../../src/policies/grants.js";
import { copyAttempt, copyTask } from "../../../src/state/copies.js";
import { type Attempt, type TaskState, getAttempt } from "../../../src/state/state.js";
import { NO_USAGE } from "../../../src/state/usage.js";
import { taskChart } from "../task.js";
import { readAnswer } from "./answers.js";
import { createSuppliedAttempt } from "./task-decisions.js";
import { addUsage } from "./usage.js";

export function createTaskState(spec: Task): TaskState {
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

function updateAttempt(task: TaskState, change: Partial<Attempt>, findings: readonly Finding[] = []): TaskState {
  const all = findings.length > 0 ? [...task.findings, ...findings] : task.findings;
  return copyTask(task, { findings: all, attempt: copyAttempt(getAttempt(task), change) });
}

/** Makes the task wait for the job that an event orders, or for no job. */
function waitForJob(task: TaskState, job: number | null): TaskState {
  return copyTask(updateAttempt(task, { lastCall: undefined, escalated: undefined }), { job });
}

function readCall(event: Event<"action.audited" | "question.answered" | "usage.recorded">) {
  return { number: event.data.call, answer: readAnswer(event) };
}

export function startAttempt(task: TaskState, event: Event<"task.dispatched">): TaskState {
  const { next, base, slot, agent, turn } = event.data;
  const lists = { proposal: [], approved: [], touched: [], objections: [], unfinished: [], evidence: [] };
  const launch = task.authorised !== undefined && task.authorised === task.spec.run ? event.seq : undefined;
  const supplied = task.supplied && createSuppliedAttempt(task.supplied);
  const before = task.attempt && { proposal: task.attempt.proposal, report: task.attempt.report };
  return copyTask(task, {
    job: next === "validate" ? null : event.seq,
    attempts: task.used + 1,
    attempt: { base, slot, agent, turn, round: 1, work: null, launch, before, ...lists, ...supplied },
    launches: task.launches + Number(launch !== undefined),
    waiting: undefined,
    supplied: undefined,
    authorised: undefined,
  });
}

export function recordUsageCall(task: TaskState, event: Event<"usage.recorded">): TaskState {
  return addUsage(updateAttempt(task, { lastCall: readCall(event) }), event);
}

export function recordAnsweredQuestion(task: TaskState, event: Event<"question.answered">): TaskState {
  return updateAttempt(task, { lastCall: readCall(event), ...(event.data.told && { heard: event.seq }) });
}

export function recordAuditedCall(task: TaskState, event: Event<"action.audited">): TaskState {
  const lastCall = readCall(event);
  const { findings, action, told } = event.data;
  const { touched, granted, escalated } = getAttempt(task);
  // What a challenger writes is not the task's work.
  if (task.phase === "challenging") return updateAttempt(task, { lastCall });
  const path = lastCall.answer.allow ? findWrittenPath(action) : undefined;
  const change = {
    lastCall,
    touched: path === undefined || path === "." || touched.includes(path) ? touched : [...touched, path],
    ...(told && { heard: event.seq }),
    ...(granted && lastCall.answer.allow && { granted: listRemainingGrants(granted, action) }),
    ...(lastCall.answer.stop &&
      !escalated && { escalated: true, objections: selectObjections(findings), asked: action }),
  };
  return updateAttempt(task, change, task.findings.length < LIMITS.callFindingsPerTask ? findings : []);
}

export function recordPhaseEnd(task: TaskState, event: Event<"phase.finished">): TaskState {
  const { job, phase, work, artifacts } = event.data;
  const own = phase === "review" || phase === "challenge" ? undefined : { lastPhaseJob: job };
  const saved = work === undefined ? undefined : { work, artifacts, unfinished: [] };
  return addUsage(updateAttempt(task, { ...own, ...saved }), event);
}

export function recordStoppedJob(task: TaskState, event: Event<"job.stopped">): TaskState {
  const { job, reason } = event.data;
  const counts = {
    lostJobs: task.lostJobs + Number(reason === "lost"),
    rateLimits: task.rateLimits + Number(reason === "rate_limit"),
  };
  if (task.phase === "validating") return { ...waitForJob(updateAttempt(task, { gate: undefined }), null), ...counts };
  const { unfinished } = getAttempt(task);
  const leftWork = task.phase === "executing" || task.phase === "proving";
  return {
    ...waitForJob(updateAttempt(task, { unfinished: leftWork ? [...unfinished, job] : unfinished }), event.seq),
    ...counts,
  };
}

export function recordProposal(task: TaskState, event: Event<"proposal.submitted">): TaskState {
  return waitForJob(
    updateAttempt(task, { proposal: event.data.proposed_actions, review: undefined, launch: undefined }),
    event.seq,
  );
}

export function recordReview(task: TaskState, event: Event<"review.submitted">): TaskState {
  const { items, findings, next } = event.data;
  const { review, questions } = getAttempt(task);
  const change = questions
    ? { questions: { ...questions, answers: items } }
    : { review: { asked: (review?.asked ?? 0) + 1, findings } };
  return waitForJob(updateAttempt(task, change), next === "validate" ? null : event.seq);
}

export function recordReviewRequest(task: TaskState, event: Event<"review.requested">): TaskState {
  return waitForJob(updateAttempt(task, { questions: { asked: event.data.questions, answers: [] } }), event.seq);
}

export function recordChallenge(task: TaskState, event: Event<"challenge.submitted">): TaskState {
  return waitForJob(updateAttempt(task, { challenge: event.data }), null);
}

export function recordProposalVerdict(task: TaskState, event: Event<"proposal.audited">): TaskState {
  const { next, findings } = event.data;
  const { round, proposal } = getAttempt(task);
  const change = {
    objections: selectObjections(findings),
    approved: next === "execute" ? proposal : [],
    round: next === "revise" ? round + 1 : round,
  };
  return waitForJob(updateAttempt(task, change, findings), next === "refuse" ? null : event.seq);
}

export function recordReport(task: TaskState, event: Event<"report.submitted">): TaskState {
  const { next, findings, ...report } = event.data;
  // Being asked for evidence does not count against the task unless the second report lacks it too.
  const recorded = updateAttempt(
    task,
    { report, objections: selectObjections(findings), review: undefined },
    next === "evidence" ? [] : findings,
  );
  return waitForJob(recorded, next === "validate" || next === "refuse" ? null : event.seq);
}

export function recordGateOrder(task: TaskState, event: Event<"gate.ordered">): TaskState {
  const { gate, firstFailure } = getAttempt(task);
  const rechecked = event.data.next === "alone" ? (firstFailure ?? gate?.result) : undefined;
  return waitForJob(updateAttempt(task, { gate: { ahead: event.data.ahead }, firstFailure: rechecked }), event.seq);
}

export function recordGateResult(task: TaskState, event: Event<"gate.finished">): TaskState {
  return waitForJob(
    updateAttempt(task, { gate: { ahead: getAttempt(task).gate?.ahead ?? [], result: event.data } }),
    null,
  );
}

export function recordResultVerdict(task: TaskState, event: Event<"report.validated">): TaskState {
  const { status, findings, evidence, landing } = event.data;
  const approval = status === "approved" ? event : undefined;
  const change = { objections: selectObjections(findings), evidence, approval };
  return waitForJob(updateAttempt(task, change, findings), landing ? event.seq : null);
}

export function recordLanding(task: TaskState, event: Event<"task.landed">): TaskState {
  const { commit, paths } = event.data;
  const base = getAttempt(task).approval?.data.landing?.parent;
  const landed = base === undefined ? undefined : { base, commit };
  return copyTask(task, { job: null, commit, landed, paths: [...task.paths, ...paths] });
}

export function recordFailedAttempt(task: TaskState, event: Event<"attempt.failed">): TaskState {
  const { findings, free } = event.data;
  const { base, work, objections: lastObjections } = getAttempt(task);
  return {
    ...waitForJob(updateAttempt(task, {}, findings), null),
    used: task.used + Number(!free),
    conflicts: task.conflicts + Number(free),
    feedback: findings.length > 0 ? selectObjections(findings) : lastObjections,
    previous: work === null ? task.previous : { base, commit: work },
  };
}

export function recordWait(task: TaskState, event: Event<"task.waiting">): TaskState {
  return { ...waitForJob(task, null), waiting: { ...event.data, seq: event.seq, phase: task.phase } };
}

export function recordSkip(task: TaskState, event: Event<"task.skipped">): TaskState {
  return { ...task, heldUpBy: event.data.because };
}

export function recordKeptRef(task: TaskState, event: Event<"work.kept">): TaskState {
  const { ref, commit } = event.data;
  return commit === null || task.kept.includes(ref) ? task : { ...task, kept: [...task.kept, ref] };
}
