// Decides what follows when a job reports its result.
import { requireDefined } from "../../../src/base/errors.js";
import { LIMITS } from "../../../src/base/limits.js";
import { type Proposal, type Report, hasEvidence, limitAction, limitReport } from "../../../src/model/agent-output.js";
import {
  type Finding,
  buildVerdict,
  denies,
  deny,
  limitFindings,
  selectObjections,
} from "../../../src/model/findings.js";
import { applyLevels } from "../../../src/policies/judge.js";
import { refuseShortcuts } from "../../../src/policies/shortcut.js";
import { waive } from "../../../src/policies/waivers.js";
import type { PhaseResult } from "../../../src/protocol/messages.js";
import { type RunState, type TaskState, getAttempt } from "../../../src/state/state.js";
import { findUsageOwner } from "../assignee.js";
import type { Input } from "../input.js";
import { getAgentPhase } from "../owed.js";
import { restAccount } from "./accounts.js";
import { handleSuggestion } from "./amendments.js";
import { awaitPerson, failAttempt } from "./attempts.js";
import { findStepAfterReview, handleChallenge } from "./challenges.js";
import { handleCriteriaResult } from "./criteria.js";
import { type Decision, findTaskWithJob } from "./decision.js";
import { addReviewFindings, handleReview, isReviewed } from "./reviews.js";
import { handleStoppedJob } from "./stopped-jobs.js";

interface JobInfo {
  job: number;
  worker: string;
  ms: number;
}

export function handleResult(
  decision: Decision,
  { job, worker, ms, result }: Extract<Input, { type: "result" }>,
): void {
  const { state } = decision;
  const jobInfo = { job, worker, ms };
  const task = findTaskWithJob(state, job);
  const keeping = state.keeping.find((order) => order.job === job);
  if (!task && !keeping && state.validation.job !== job && state.criteria.job !== job) return;

  if (result.kind === "trouble") {
    decision.halt(result.message);
  } else if (result.kind === "stopped") {
    handleStoppedJob(decision, job, "interrupted");
  } else if (result.kind === "kept" && keeping) {
    decision.emit({ type: "work.kept", task: keeping.task, data: { job, ref: keeping.ref, commit: result.commit } });
  } else if (result.kind === "validation" && state.validation.job === job) {
    const status = selectObjections(result.findings).length > 0 ? "failed" : "passed";
    const data = { ...jobInfo, status, findings: limitFindings(result.findings), evidence: result.evidence } as const;
    decision.offer({ type: "validation.finished", data });
  } else if (result.kind === "validation" && state.criteria.job === job) {
    handleCriteriaResult(decision, jobInfo, result);
  } else if (result.kind === "phase" && task) {
    handlePhaseResult(decision, task, jobInfo, result);
  } else if (result.kind === "proposal" && task?.phase === "auditing") {
    handleProposalVerdict(decision, task, jobInfo, addReviewFindings(task, result.findings));
  } else if (result.kind === "gate" && task?.phase === "validating") {
    const findings = completeResultFindings(state, task, result.inspection.findings);
    decision.emitForTask(task, "gate.finished", { ...jobInfo, ...result.inspection, findings });
  } else if (result.kind === "landed" && task?.phase === "landing") {
    const { tree, paths } = requireDefined(getAttempt(task).gate?.result, "the approved gate");
    decision.emitForTask(task, "task.landed", {
      commit: result.commit,
      tree: requireDefined(tree, "the approved tree"),
      paths,
    });
  }
}

/** Adds to the auditor's findings what the agents said of the work. None of that keeps the gate from running. */
function completeResultFindings({ settings }: RunState, task: TaskState, audited: readonly Finding[]): Finding[] {
  const { report, challenge, waived } = getAttempt(task);
  const shortcuts = applyLevels(refuseShortcuts(report?.shortcuts), settings.rulebook.rules);
  const findings = [...addReviewFindings(task, audited), ...shortcuts, ...(challenge?.findings ?? [])];
  return limitFindings(waive(findings, waived));
}

function handlePhaseResult(decision: Decision, before: TaskState, jobInfo: JobInfo, result: PhaseResult): void {
  const phase = getAgentPhase(before);
  if (phase === undefined) return;
  const { outcome, account, model, transcript, artifacts } = result;
  const work = phase === "execute" || phase === "evidence" ? result.work : undefined;
  const booked = findUsageOwner(decision.state, before, phase, model);
  const task = decision.emitForTask(before, "phase.finished", {
    ...jobInfo,
    phase,
    account,
    ...booked,
    transcript,
    work,
    artifacts,
  });

  if (getAttempt(task).escalated) return awaitPerson(decision, task, "action");
  if (outcome.kind === "rate_limit") {
    restAccount(decision, task, account, outcome);
    return handleStoppedJob(decision, jobInfo.job, "rate_limit", outcome.outage !== undefined);
  }
  if (outcome.kind === "stopped" || outcome.kind === "trouble") {
    handleStoppedJob(decision, jobInfo.job, "interrupted");
    if (outcome.kind === "trouble") decision.halt(outcome.message);
    return;
  }
  if (phase === "review") return handleReview(decision, task, outcome);
  if (phase === "challenge") return handleChallenge(decision, task, result);
  const { amendment } =
    outcome.kind === "proposal" ? outcome.proposal : outcome.kind === "report" ? outcome.report : {};
  if (amendment && handleSuggestion(decision, task, amendment)) return;
  if (outcome.kind === "proposal" && phase === "propose") return handleProposal(decision, task, outcome.proposal);
  if (outcome.kind === "report" && (phase !== "propose" || outcome.report.status !== "PASS")) {
    return handleReport(decision, task, outcome.report);
  }
  const expected = phase === "propose" ? "a proposal" : "a report";
  const misplaced = deny("protocol", `The ${phase} phase must end with ${expected}.`, {
    expected,
    actual: `a ${outcome.kind}`,
  });
  failAttempt(decision, task, outcome.kind === "failed" ? outcome.findings : [misplaced]);
}

function handleProposal(decision: Decision, task: TaskState, { proposed_actions }: Proposal): void {
  const numbered = proposed_actions.map((action, index) => ({
    ...limitAction(action),
    sequence: action.sequence ?? index + 1,
  }));
  const next = isReviewed(decision.state) ? "review" : undefined;
  decision.emitForTask(task, "proposal.submitted", { round: getAttempt(task).round, proposed_actions: numbered, next });
}

function handleProposalVerdict(
  decision: Decision,
  task: TaskState,
  jobInfo: JobInfo,
  findings: readonly Finding[],
): void {
  const verdict = buildVerdict("pre_execution", findings);
  const revisable = denies(findings) && getAttempt(task).round < LIMITS.proposalRounds;
  const next = verdict.status === "approved" ? "execute" : revisable ? "revise" : "refuse";
  decision.emitForTask(task, "proposal.audited", { ...verdict, ...jobInfo, next });
}

function handleReport(decision: Decision, task: TaskState, whole: Report): void {
  const report = limitReport(whole);
  const submit = (next: "validate" | "review" | "challenge" | "evidence" | "refuse", findings: Finding[]): void => {
    decision.emitForTask(task, "report.submitted", { ...report, next, findings });
  };
  if (report.status !== "PASS") {
    const message = `The agent reported ${report.status}: ${report.summary || "it gave no reason"}`;
    return submit("refuse", [deny("report", message, { expected: "PASS", actual: report.status })]);
  }
  const advice = "Run the gate and report its output.";
  const details = { advice, expected: "the gate's command and its output", actual: "no output" };
  const missing = hasEvidence(report)
    ? []
    : [deny("evidence", "PASS needs evidence, and the report has none.", details)];
  const findings = applyLevels(missing, decision.state.settings.rulebook.rules);
  if (selectObjections(findings).length === 0)
    return submit(isReviewed(decision.state) ? "review" : findStepAfterReview(decision.state, task), findings);
  submit(task.phase === "executing" ? "evidence" : "refuse", findings);
}
