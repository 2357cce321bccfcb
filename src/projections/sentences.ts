// Describes each event in one sentence. The text is not escaped, so the code that shows it must escape it.
import { formatCount, listSome, shortenHash } from "../base/text/clip.js";
import { formatDuration } from "../base/text/duration.js";
import { toOneLine } from "../base/text/escape.js";
import type { DataOf, Event, EventType } from "../events/schema.js";
import { describeAction } from "../model/actions.js";
import { type Finding, type Verdict, selectObjections, stateFact } from "../model/findings.js";
import { formatDollars } from "../state/usage.js";
import { PEOPLE_SENTENCES } from "./people-sentences.js";

/** States a finding for people, without its advice to the agent. */
export function formatFindingLine(finding: Finding): string {
  return `[${finding.rule}] ${stateFact(finding)}`;
}

function describeFirstFinding(findings: readonly Finding[]): string {
  const [first] = findings;
  return first ? `: ${formatFindingLine(first)}${findings.length > 1 ? ` (and ${findings.length - 1} more)` : ""}` : "";
}

function describeVerdict({ status, findings }: Verdict, yes: string, no: string): string {
  if (status !== "approved") return `${no}${describeFirstFinding(selectObjections(findings))}`;
  return findings.length > 0 ? `${yes}, with a warning${describeFirstFinding(findings)}` : yes;
}

const SENTENCES: { [T in EventType]: (data: DataOf<T>, event: Event) => string } = {
  ...PEOPLE_SENTENCES,
  "conversation.stopped": ({ task }) => `${task.agent} stopped in ${task.id}: ${task.title}`,
  "run.started": ({ plan, base, conversation }, { run }) =>
    conversation
      ? `run ${run} started: a conversation with ${conversation.agent}`
      : `run ${run} started: ${plan.name}, ${formatCount(plan.tasks.length, "task")}, from ${shortenHash(base)}`,
  "run.resumed": () => "run resumed",
  "run.halted": ({ reason }) => `run stopped: ${reason}`,
  "run.waiting": ({ reason }) => `run is waiting: ${reason}`,
  "run.finished": ({ status }) => (status === "gaps" ? "run finished with gaps" : `run finished: ${status}`),
  "config.reloaded": () => "config read again",
  "limits.changed": ({ budget: { usd, tokens } = {}, max_wait }) => {
    const amounts = [
      ...(usd === undefined ? [] : [formatDollars(usd)]),
      ...(tokens === undefined ? [] : [formatCount(tokens, "token")]),
    ];
    return `budget: ${amounts.join(" or ") || "none"}; longest wait for an account: ${max_wait ?? "no limit"}`;
  },
  "budget.blind": ({ agent }) => `warning: the cost of ${agent} is unknown, so the budget in usd does not count it`,
  "run.resting": ({ reason }) => `${reason} Waiting.`,
  "account.resting": ({ agent, account, until, outage }) =>
    outage === undefined
      ? `${agent} (account ${account}) is rate limited until ${new Date(until).toISOString()}`
      : `${agent} (account ${account}) cannot reach its model, and tries again at ${new Date(until).toISOString()}. It said: ${outage}`,
  "account.rested": ({ agent, account }) => `${agent} (account ${account}) is available again`,
  "validation.started": ({ commands, head }) =>
    `final validation of ${shortenHash(head)}: ${formatCount(commands.length, "command")}`,
  "validation.finished": ({ status, findings, evidence }) =>
    status === "passed" && evidence.length === 0
      ? "no final validation: there is no command to run"
      : `final validation ${status}${describeFirstFinding(findings)}`,
  "repair.added": ({ task }) => `task ${task.id} added, to mend the final validation`,

  "task.dispatched": ({ next, agent, base, turn, held }, { attempt }) =>
    next === "validate" || next === "review"
      ? `attempt ${attempt} started, on work that is already made`
      : `attempt ${attempt} ${held ? "is ready to start" : "started"} from ${shortenHash(base)}, ${agent ? `by ${agent}` : "by its run command"}${turn ? "; no other task lands before it" : ""}`,
  "phase.finished": ({ phase, ms }) => `${phase} phase took ${formatDuration(ms)}`,
  "proposal.submitted": ({ proposed_actions, round }) =>
    `proposed ${formatCount(proposed_actions.length, "action")}${round > 1 ? ` (round ${round})` : ""}`,
  "review.submitted": ({ subject, items, findings, next }) =>
    next === "again"
      ? `the reviewer gave no usable review of the ${subject}, and is asked again`
      : `${subject} reviewed, ${formatCount(items.length, "item")}${describeFirstFinding(findings) || (items.some(({ verdict }) => verdict === "fail") ? "" : ": no objection")}`,
  "review.requested": ({ questions }) =>
    `the reviewer is asked ${formatCount(questions.length, "question")} of the auditor's`,
  "challenge.submitted": ({ commit, findings }) =>
    commit === undefined
      ? `not challenged${describeFirstFinding(findings)}`
      : `the challenger's work is in ${shortenHash(commit)}`,
  "proposal.audited": (verdict) => describeVerdict(verdict, "proposal approved", "proposal refused"),
  "action.audited": (data) =>
    describeVerdict(data, `allowed ${describeAction(data.action)}`, `denied ${describeAction(data.action)}`),
  "question.answered": ({ question, answer }) => `asked "${toOneLine(question, 400)}" and was told "${answer}"`,
  "usage.recorded": ({ input_tokens, output_tokens }) =>
    `used ${input_tokens} input and ${output_tokens} output tokens`,
  "report.submitted": ({ status, summary, next }) =>
    `reported ${status}${next === "evidence" ? " without evidence, and is asked for it" : ""}${summary && `: ${summary}`}`,
  "gate.ordered": ({ next, ahead }) =>
    next === "alone"
      ? "the gate failed; running it once more, alone"
      : `validating${ahead.length > 0 ? ` on top of ${listSome(ahead)}` : ""}`,
  "gate.finished": ({ ms }) => `validation took ${formatDuration(ms)}`,
  "report.validated": (verdict) => describeVerdict(verdict, "countersigned", "result refused"),
  "task.landed": ({ commit, paths }) => `landed as ${shortenHash(commit)}, ${formatCount(paths.length, "file")}`,
  "task.completed": () => "done, with nothing to commit",
  "attempt.failed": ({ next, findings, free }, { attempt }) => {
    const outlook = { retry: "retrying", failed: "the task has failed", blocked: "the task is blocked" }[next];
    return `attempt ${attempt} ${free ? "clashed with what landed in the meantime, which uses no attempt" : "failed"}; ${outlook}${describeFirstFinding(findings)}`;
  },
  "task.waiting": ({ on, findings }) =>
    on === "launch"
      ? "waiting for a person to let it run"
      : `waiting for a person to decide on its ${on}${describeFirstFinding(findings)}`,
  "task.skipped": ({ because }) => `skipped, because ${because} did not land`,
  "work.kept": ({ ref, commit }) => (commit === null ? "no work to keep" : `work kept at ${ref}`),
  "job.stopped": ({ reason, outage, postponed }) =>
    postponed
      ? "its gate will start again, because a change ahead of it may not land"
      : `${{ interrupted: "interrupted", lost: "its worker was lost", rate_limit: outage ? "no connection to the model" : "rate limited" }[reason]}; no attempt is used`,
};

export function describeEvent(event: Event): string {
  const sentence = (SENTENCES[event.type] as (data: unknown, event: Event) => string)(event.data, event);
  return event.task === undefined ? sentence : `${event.task}: ${sentence}`;
}

/** Returns a batch's notable events. An attempt that waits for approval at once has not started in any sense that matters. */
export function selectSteps(events: readonly Event[]): Event[] {
  return events.filter((event) => isNotable(event) && !(event.type === "task.dispatched" && event.data.held));
}

/** Whether an event is a step that someone following the run wants to hear of, rather than bookkeeping. */
export function isNotable(event: Event): boolean {
  if (event.type === "action.audited") return event.data.findings.length > 0;
  if (event.type === "validation.started") return event.data.commands.length > 0;
  if (event.type === "work.kept") return event.data.commit !== null;
  if (event.type === "criteria.finished") return event.data.status === "failed";
  return !["criteria.started", "phase.finished", "usage.recorded", "gate.finished"].includes(event.type);
}
