// What each type of event changes in the state. A type that is missing from the table does not compile.
// A reducer only records what the event says. It holds no rule, so an old log reads the same under new rules (I13).
import type { Event, EventType } from "../../../src/events/schema.js";
import type { RunState, TaskState } from "../../../src/state/state.js";
import { recordConversationStop } from "./conversation.js";
import * as criteria from "./criteria.js";
import * as plan from "./plan.js";
import { countPolicyFailures } from "./policy-failures.js";
import * as rateLimits from "./rate-limits.js";
import * as runDecisions from "./run-decisions.js";
import * as run from "./run.js";
import * as taskDecisions from "./task-decisions.js";
import * as task from "./task.js";
import { addUsage } from "./usage.js";

export interface Reducers<T extends EventType> {
  /** Updates the task that the event names, which is still in the phase that it had before the event. */
  task?: (task: TaskState, event: Event<T>) => TaskState;
  /** Updates the run. It is called second, when the task and all phases are up to date. */
  run?: (state: RunState, event: Event<T>) => RunState;
}

export const REDUCERS: { [T in EventType]: Reducers<T> } = {
  // The run as a whole. `run.started` has no earlier state to change: `createRunState` reads it.
  "run.started": {},
  "run.resumed": { run: run.resumeRun },
  "run.halted": { run: run.recordReason },
  "run.waiting": { run: run.recordReason },
  "run.finished": {},
  "validation.started": { run: run.startValidation },
  "validation.finished": { run: run.finishValidation },
  "repair.added": { run: run.addRepairTask },
  "conversation.stopped": { run: recordConversationStop },
  "criteria.started": { run: criteria.startCriteriaCheck },
  "criteria.finished": { run: criteria.finishCriteriaCheck },

  // Limits.
  "limits.changed": { run: run.recordLimits },
  "budget.blind": {},
  "run.resting": { run: rateLimits.startRateLimitWait },
  "account.resting": { run: rateLimits.addRestingAccount },
  "account.rested": { run: rateLimits.removeRestingAccount },

  // An attempt.
  "task.dispatched": { task: task.startAttempt },
  "action.audited": { task: task.recordAuditedCall, run: countPolicyFailures },
  "question.answered": { task: task.recordAnsweredQuestion },
  "usage.recorded": { task: task.recordUsageCall, run: addUsage },
  "phase.finished": { task: task.recordPhaseEnd, run: addUsage },
  "job.stopped": { task: task.recordStoppedJob, run: run.recordStoppedCheck },
  "proposal.submitted": { task: task.recordProposal, run: rateLimits.endRateLimitWait },
  "review.submitted": { task: task.recordReview, run: rateLimits.endRateLimitWait },
  "review.requested": { task: task.recordReviewRequest },
  "challenge.submitted": { task: task.recordChallenge, run: rateLimits.endRateLimitWait },
  "proposal.audited": { task: task.recordProposalVerdict, run: countPolicyFailures },
  "report.submitted": { task: task.recordReport, run: rateLimits.endRateLimitWait },
  "gate.ordered": { task: task.recordGateOrder, run: run.countRerun },
  "gate.finished": { task: task.recordGateResult },
  "report.validated": { task: task.recordResultVerdict, run: countPolicyFailures },
  "task.landed": { task: task.recordLanding, run: run.recordDoneTask },
  "task.completed": { run: run.recordDoneTask },
  "attempt.failed": { task: task.recordFailedAttempt, run: run.addWorkToKeep },
  "task.waiting": { task: task.recordWait, run: run.addWorkToKeep },
  "task.skipped": { task: task.recordSkip },
  "work.kept": { task: task.recordKeptRef, run: run.removeWorkToKeep },

  // People's decisions about a task.
  "task.authorised": { task: taskDecisions.recordAuthorisation },
  "task.approved": { task: taskDecisions.recordApproval },
  "approval.lapsed": { task: taskDecisions.dropApproval },
  "task.resumed": { task: taskDecisions.resumeApprovedTask },
  "task.rejected": { task: taskDecisions.recordRejection },
  "attempt.withdrawn": { task: taskDecisions.recordWithdrawal, run: run.addWorkToKeep },
  "task.reopened": { task: taskDecisions.recordReopenedTask },
  "task.carried": { task: taskDecisions.recordCarriedWork },
  "landing.withdrawn": { task: taskDecisions.dropLanding },
  "task.told": { task: taskDecisions.addTaskNote },
  "amendment.suggested": { task: taskDecisions.recordSuggestion },
  "amendment.accepted": { task: taskDecisions.applySuggestionToTask, run: plan.addAcceptedSuggestion },

  // People's decisions about the run and its plan.
  "run.reopened": { run: runDecisions.recordReopenedRun },
  "run.cancelled": { run: runDecisions.recordCancellation },
  "run.forked": { run: runDecisions.recordFork },
  "commits.adopted": { run: runDecisions.recordAdoption },
  "config.reloaded": { run: plan.applyReloadedConfig },
  "plan.approved": {},
  "plan.pinned": { run: plan.recordPinnedPlan },
  "plan.amended": { run: plan.applyAmendedPlan },
};
