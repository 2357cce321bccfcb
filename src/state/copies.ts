// These functions copy the three records that nearly every event changes. They do what `{ ...old, ...change }` does,
// but a spread gives these records so many hidden classes that V8 copies them field by field, which costs a replay a
// sixth of its time. A literal has only one hidden class. `Whole` makes a forgotten field a type error.
import type { Attempt, RunState, TaskState } from "./state.js";

type Whole<T> = T & Record<keyof T, unknown>;

export function copyAttempt(old: Attempt, change: Partial<Attempt>): Attempt {
  const copy: Whole<Attempt> = {
    base: old.base,
    slot: old.slot,
    agent: old.agent,
    turn: old.turn,
    round: old.round,
    proposal: old.proposal,
    approved: old.approved,
    touched: old.touched,
    objections: old.objections,
    lastCall: old.lastCall,
    escalated: old.escalated,
    work: old.work,
    unfinished: old.unfinished,
    report: old.report,
    review: old.review,
    questions: old.questions,
    challenge: old.challenge,
    gate: old.gate,
    firstFailure: old.firstFailure,
    evidence: old.evidence,
    approval: old.approval,
    artifacts: old.artifacts,
    supplied: old.supplied,
    launch: old.launch,
    granted: old.granted,
    waived: old.waived,
    asked: old.asked,
    suggestion: old.suggestion,
    heard: old.heard,
    lastPhaseJob: old.lastPhaseJob,
    before: old.before,
  };
  return Object.assign(copy, change);
}

export function copyTask(old: TaskState, change: Partial<TaskState>): TaskState {
  const copy: Whole<TaskState> = {
    id: old.id,
    position: old.position,
    spec: old.spec,
    phase: old.phase,
    job: old.job,
    attempts: old.attempts,
    used: old.used,
    allowed: old.allowed,
    conflicts: old.conflicts,
    lostJobs: old.lostJobs,
    rateLimits: old.rateLimits,
    attempt: old.attempt,
    feedback: old.feedback,
    previous: old.previous,
    findings: old.findings,
    kept: old.kept,
    waiting: old.waiting,
    clearance: old.clearance,
    authorised: old.authorised,
    launches: old.launches,
    supplied: old.supplied,
    credit: old.credit,
    notes: old.notes,
    landed: old.landed,
    heldUpBy: old.heldUpBy,
    commit: old.commit,
    paths: old.paths,
    usage: old.usage,
    spending: old.spending,
  };
  return Object.assign(copy, change);
}

export function copyRun(old: RunState, change: Partial<RunState>): RunState {
  const copy: Whole<RunState> = {
    run: old.run,
    seq: old.seq,
    hash: old.hash,
    phase: old.phase,
    reason: old.reason,
    waitsForTasks: old.waitsForTasks,
    started: old.started,
    plan: old.plan,
    written: old.written,
    accepted: old.accepted,
    settings: old.settings,
    head: old.head,
    tree: old.tree,
    tasks: old.tasks,
    dependents: old.dependents,
    ready: old.ready,
    active: old.active,
    clashed: old.clashed,
    queue: old.queue,
    keeping: old.keeping,
    resting: old.resting,
    rest: old.rest,
    validation: old.validation,
    criteria: old.criteria,
    cancelled: old.cancelled,
    artifacts: old.artifacts,
    transplanted: old.transplanted,
    forked: old.forked,
    policyFailures: old.policyFailures,
    repair: old.repair,
    usage: old.usage,
    spending: old.spending,
  };
  return Object.assign(copy, change);
}
