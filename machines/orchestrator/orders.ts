// Turns owed work into the messages that workers get. A message holds all that its job needs.
import { auditsCalls } from "../../src/agents/index.js";
import { requireDefined } from "../../src/base/errors.js";
import type { Action } from "../../src/model/agent-output.js";
import { type Settings, findAgent } from "../../src/model/settings.js";
import { DEFAULT_TIMEOUT, type Task, getTimeoutMs, withoutHiddenGate } from "../../src/model/task.js";
import type { Job, JobBase, JudgeRequest, PhaseJob, ValidationJob } from "../../src/protocol/messages.js";
import { type RunState, type TaskState, findFreeSlot, getAttempt, getTask, listTasks } from "../../src/state/state.js";
import { findAssignee } from "./assignee.js";
import { SOLE_ACCOUNT, findFreeAccount } from "./decide/accounts.js";
import { getReviewSubject, listQuestions } from "./decide/reviews.js";
import { listFinalHiddenGates } from "./hidden-gates.js";
import { type Owed, getAgentPhase } from "./owed.js";

/** Builds the message for a job that a worker does. */
export function buildOrder(state: RunState, { id, kind, task: name }: Owed): Job {
  const artifacts = state.artifacts.filter(({ task }) => task !== name).map(({ list }) => list);
  // An amendment may have come from another file than the run started with.
  const hidden = [...new Set([...(state.settings.hidden ?? []), state.started.source.file])];
  const common = {
    run: state.run,
    id,
    slot: 0,
    settings: { ...state.settings, hidden },
    setup: state.plan.setup,
    known_failures: state.plan.known_failures,
    artifacts,
  };
  if (name === undefined) {
    const timeouts = [...new Set(listTasks(state).map(({ spec }) => spec.timeout))];
    const [timeout = DEFAULT_TIMEOUT] = timeouts.sort(
      (a, b) => getTimeoutMs({ timeout: b }) - getTimeoutMs({ timeout: a }),
    );
    if (id === state.criteria.job) return { ...common, kind: "validation", ...buildCriteriaOrder(state), timeout };
    const commands = [...state.validation.commands];
    return { ...common, kind: "validation", head: state.head, commands, hidden: listFinalHiddenGates(state), timeout };
  }
  const task = getTask(state, name);
  const attempt = getAttempt(task);
  // A command starts over, so it does not get what it left last time. A challenger sees nothing built from the change.
  const startsClean = kind === "phase" && (task.spec.run !== undefined || task.phase === "challenging");
  const own = attempt.artifacts === undefined || startsClean ? [] : [attempt.artifacts];
  const base = { ...common, slot: attempt.slot, task: getSpecToJudge(task), artifacts: [...artifacts, ...own] };
  if (kind === "phase") {
    const order = buildPhaseOrder(state, task, base);
    if (order.phase === "challenge") return withoutExecutorText({ ...order, task: getChallengerSpec(order.task) });
    return order.phase === "review" ? buildReviewOrder(withoutExecutorText(order), task) : order;
  }
  if (kind === "proposal") {
    const proposal = { step_id: name, proposed_actions: [...attempt.proposal] };
    return { ...base, kind, task: withoutHiddenGate(base.task), base: attempt.base, proposal };
  }
  const audited =
    !attempt.supplied && attempt.agent !== undefined && auditsCalls(findAgent(state.settings, attempt.agent)?.harness);
  return {
    ...base,
    kind: "gate",
    head: state.head,
    ahead: attempt.gate?.ahead.flatMap((other) => getAttempt(getTask(state, other)).work ?? []) ?? [],
    work: attempt.work,
    report: requireDefined(attempt.report, "the report"),
    approved: [...attempt.approved],
    touched: audited ? [...attempt.touched] : undefined,
    settings: attempt.supplied ? disableReportRule(state.settings) : state.settings,
    waived: attempt.waived && [...attempt.waived],
    transplanted: state.transplanted,
    challenge: attempt.challenge?.commit,
    base: attempt.base,
    mayHaveClashed: attempt.firstFailure !== undefined && attempt.base !== state.head && !attempt.supplied,
  };
}

function buildCriteriaOrder(state: RunState): Pick<ValidationJob, "head" | "commands" | "criteria" | "slot"> {
  const head = requireDefined(state.criteria.due[0], "the head to check");
  return { head, commands: state.plan.kill_criteria ?? [], criteria: true, slot: findFreeSlot(state) };
}

/** Nobody reported on supplied work, so no report can misstate it. */
function disableReportRule({ rulebook, ...settings }: Settings): Settings {
  return { ...settings, rulebook: { ...rulebook, rules: { ...rulebook.rules, report: "off" } } };
}

/** Supplied work has no proposal to be held to. Work that has landed before may turn out to change nothing. */
function getSpecToJudge(task: TaskState): Task {
  const { supplied, work } = getAttempt(task);
  if (!supplied) return task.spec;
  const mayBeEmpty = supplied.origin !== "person" || work === null;
  return { ...task.spec, mode: "direct", ...(mayBeEmpty && { allow_empty: true, test_first: false }) };
}

function buildPhaseOrder(state: RunState, task: TaskState, base: JobBase): PhaseJob {
  const attempt = getAttempt(task);
  const phase = requireDefined(getAgentPhase(task), "the agent's phase");
  const assignee = findAssignee(state, task);
  return {
    ...base,
    kind: "phase",
    phase,
    task: { ...withoutHiddenGate(task.spec), ...assignee },
    skills: state.plan.skills?.filter(({ name }) => task.spec.skills?.includes(name)) ?? [],
    attempt: task.attempts,
    round: attempt.round,
    base: attempt.base,
    work: attempt.work,
    unfinished: [...attempt.unfinished],
    account: findFreeAccount(state, assignee.agent) ?? SOLE_ACCOUNT,
    decisions: state.plan.decisions,
    assumptions: state.plan.assumptions,
    upstream: task.spec.needs.map((id) => {
      const { title, provides = [] } = getTask(state, id).spec;
      return { id, title, provides };
    }),
    approved: [...attempt.approved],
    notes: task.notes.map(({ text }) => text),
    follows: attempt.lastPhaseJob,
    ...(phase === "evidence" ? { feedback: [...attempt.objections] } : describeRefusals(task, phase)),
  };
}

/** Says what went wrong in the last round and the last attempt. Any phase may start afresh, so each gets all of it. */
function describeRefusals(task: TaskState, phase: PhaseJob["phase"]): Pick<PhaseJob, "feedback"> & Partial<PhaseJob> {
  const { objections, round, proposal, before } = getAttempt(task);
  const isAboutProposal = task.feedback.some(({ action }) => action !== undefined);
  const refused =
    phase !== "propose" ? undefined : round > 1 ? proposal : isAboutProposal ? before?.proposal : undefined;
  // A finding's `action` is a place in the refused proposal, so it is left out where the job has another list.
  const earlier = round > 1 ? task.feedback.map((finding) => ({ ...finding, action: undefined })) : task.feedback;
  return {
    feedback: [...objections, ...earlier],
    previous: task.previous,
    refused: refused && [...refused],
    last_report: before?.report?.status === "PASS" ? undefined : before?.report,
  };
}

/** A second agent's job has none of the executor's words: no reasoning, no report, and no findings, which may quote one. */
function withoutExecutorText(order: PhaseJob): PhaseJob {
  const task = { ...order.task, run: undefined, skills: undefined };
  const history = { previous: undefined, refused: undefined, last_report: undefined, follows: undefined };
  return { ...order, task, skills: [], approved: [], feedback: [], notes: [], ...history };
}

function buildReviewOrder(order: PhaseJob, task: TaskState): PhaseJob {
  const subject = getReviewSubject(task);
  const change = getAttempt(task).supplied?.change;
  const proposed_actions = getAttempt(task).proposal.map((action) => ({ ...action, reasoning: undefined }));
  return {
    ...order,
    subject,
    proposal: subject === "proposal" ? { step_id: task.id, proposed_actions } : undefined,
    questions: listQuestions(task),
    ...(change && { base: change.base, work: change.commit }),
  };
}

/** A challenger makes no proposal, and may write its tests anywhere, because nothing that it writes lands. */
function getChallengerSpec(spec: Task): Task {
  return { ...spec, mode: "direct", files: undefined, tools: undefined, artifacts: undefined, human_gate: undefined };
}

/** Builds the request to judge one call, or returns undefined if the task has no agent at work. */
export function buildJudgeRequest(
  state: RunState,
  task: TaskState,
  action: Action,
  checkout: string,
): JudgeRequest | undefined {
  const phase = getAgentPhase(task);
  if (phase === undefined) return undefined;
  const { run, settings } = state;
  const spec = withoutHiddenGate(task.spec);
  const request = { run, rulebook: settings.rulebook, action, checkout };
  if (phase === "challenge") return { ...request, task: getChallengerSpec(spec), phase: "execute", approved: [] };
  // A reviewer, like an agent that proposes, may only read.
  return {
    ...request,
    task: spec,
    phase: phase === "review" ? "propose" : phase,
    approved: [...getAttempt(task).approved],
  };
}
