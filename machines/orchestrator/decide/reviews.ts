// The reviewer reads a proposal or a result before the auditor does. What it objects to joins the auditor's verdict.
import { LIMITS } from "../../../src/base/limits.js";
import { type Finding, denies, deny, limitFindings } from "../../../src/model/findings.js";
import {
  FITTED_QUESTION,
  type Subject,
  explainIncompleteReview,
  getOpenQuestion,
  limitReviewItem,
  listReviewFindings,
} from "../../../src/model/review.js";
import { applyLevels } from "../../../src/policies/judge.js";
import type { Outcome } from "../../../src/protocol/messages.js";
import { type RunState, type TaskState, getAttempt } from "../../../src/state/state.js";
import { failAttempt } from "./attempts.js";
import { findStepAfterReview } from "./challenges.js";
import type { Decision } from "./decision.js";

export function isReviewed({ settings }: RunState): boolean {
  return settings.reviewer !== undefined && settings.rulebook.rules.review !== "off";
}

export function getReviewSubject(task: TaskState): Subject {
  return getAttempt(task).report ? "result" : "proposal";
}

/** Returns the auditor's findings, followed by the reviewer's on the same subject. */
export function addReviewFindings(task: TaskState, findings: readonly Finding[]): Finding[] {
  return [...findings, ...(getAttempt(task).review?.findings ?? [])];
}

/** Returns what the reviewer is asked outright: first whether a result is fitted, and later what the auditor cannot tell. */
export function listQuestions(task: TaskState): string[] | undefined {
  if (getReviewSubject(task) === "proposal") return undefined;
  return [...(getAttempt(task).questions?.asked ?? [FITTED_QUESTION])];
}

/**
 * Puts the findings' questions to the reviewer, once in an attempt, unless the work is refused whatever it answers.
 * Returns whether it did.
 */
export function askReviewer(decision: Decision, task: TaskState, findings: readonly Finding[]): boolean {
  const { questions: earlier, supplied } = getAttempt(task);
  if (!isReviewed(decision.state) || earlier || supplied?.origin === "fork" || denies(findings)) return false;
  const questions = [...new Set(findings.flatMap((finding) => getOpenQuestion(finding) ?? []))];
  if (questions.length > 0) decision.emitForTask(task, "review.requested", { questions });
  return questions.length > 0;
}

function findReviewFault(task: TaskState, outcome: Outcome): string | undefined {
  if (outcome.kind === "failed") {
    return outcome.findings.map(({ message, actual }) => `${message}\n${actual ?? ""}`.trim()).join("\n");
  }
  if (outcome.kind !== "review") return `a ${outcome.kind}`;
  return getReviewSubject(task) === "result" ? explainIncompleteReview(outcome.items, task.spec.acceptance) : undefined;
}

export function handleReview(decision: Decision, task: TaskState, outcome: Outcome): void {
  const subject = getReviewSubject(task);
  const items = outcome.kind === "review" ? outcome.items.map(limitReviewItem) : [];
  // A question that gets no answer goes to a person, so this review needs no second try.
  if (getAttempt(task).questions) {
    return void decision.emitForTask(task, "review.submitted", { subject, items, findings: [], next: "validate" });
  }
  const fault = findReviewFault(task, outcome);
  const message = `The reviewer gave no usable review of the ${subject}, and no answer is no approval.`;
  const found =
    fault === undefined
      ? listReviewFindings(items)
      : [deny("review", message, { expected: "a verdict on each item", actual: fault })];
  const findings = limitFindings(applyLevels(found, decision.state.settings.rulebook.rules));
  const again = fault !== undefined && (getAttempt(task).review?.asked ?? 0) + 1 < LIMITS.reviewTries;
  // No revised proposal can mend a reviewer that does not answer.
  if (fault !== undefined && !again && denies(findings)) return failAttempt(decision, task, findings);
  const next = again ? "again" : subject === "result" ? findStepAfterReview(decision.state, task, findings) : "audit";
  decision.emitForTask(task, "review.submitted", { subject, items, findings, next });
}
