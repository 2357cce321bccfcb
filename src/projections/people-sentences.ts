// The sentences for the events that people's decisions lead to. The text is not escaped.
import { formatCount, listSome, shortenHash } from "../base/text/clip.js";
import type { peopleEvents } from "../events/people.js";
import type { DataOf } from "../events/schema.js";
import { stateFact } from "../model/findings.js";
import { formatSuggestion } from "../model/suggestion.js";

const formatSuffix = (text: string | undefined): string => (text ? `: ${text}` : "");

const WITHDRAWN = { cancel: "the run is cancelled", retry: "it starts again", amendment: "the plan has changed" };

export const PEOPLE_SENTENCES: { [T in keyof typeof peopleEvents]: (data: DataOf<T>) => string } = {
  "run.reopened": () => "the run has work to do again",
  "run.cancelled": ({ by, reason }) => `run cancelled by ${by}${formatSuffix(reason)}`,
  "run.forked": ({ by, from, seq, onto }) =>
    `forked from ${from} ${onto === undefined ? `at event ${seq}` : `onto ${shortenHash(onto)}`} by ${by}`,
  "commits.adopted": ({ by, commit, paths }) =>
    `commits up to ${shortenHash(commit)} audited and adopted by ${by}, ${formatCount(paths.length, "file")}`,
  "plan.approved": ({ by }) => `plan approved by ${by}`,
  "plan.pinned": ({ by, source }) => `pinned to the plan's new text ${shortenHash(source.blob)} by ${by}`,
  "plan.amended": ({ by, changes, fields }) =>
    `plan amended by ${by}${formatSuffix(listSome([...changes.map(({ task, kind }) => `${kind} ${task}`), ...fields]))}`,
  "criteria.started": ({ commands, head }) =>
    `checking the kill criteria on ${shortenHash(head)}: ${formatCount(commands.length, "command")}`,
  "criteria.finished": ({ status, findings }) =>
    status === "passed" ? "the kill criteria hold" : `nothing new starts${formatSuffix(findings[0]?.message)}`,

  "task.authorised": ({ by, command }) => `approved in advance by ${by}: ${command}`,
  "task.approved": ({ by, on, done }) => {
    if (done) return `${by} ran it themselves`;
    return on === "amendment" ? "may go on under the amended plan" : `${on} approved by ${by}`;
  },
  "task.resumed": ({ next }) =>
    `going on to ${{ propose: "propose", execute: "execute", evidence: "give evidence", validate: "the gate" }[next]}`,
  "approval.lapsed": () => "its approval has lapsed",
  "task.rejected": ({ findings }) => findings[0]?.message ?? "rejected",
  "task.reopened": ({ by, cause, attempts, supplied }) => {
    if (cause === "needs") return "no longer held up";
    if (supplied?.origin === "amendment") return "reopened by the amendment; what has landed is gated first";
    const grant = supplied ? "work made by hand" : formatCount(attempts, "new attempt");
    return `reopened by ${cause === "retry" ? by : "the amendment"}, with ${grant}`;
  },
  "task.carried": ({ next, findings }) =>
    next === "pending"
      ? "carried over, to be validated again"
      : `carried over as ${next}${formatSuffix(findings[0] && stateFact(findings[0]))}`,
  "landing.withdrawn": () => "to be gated again, on top of the adopted commits",
  "task.told": ({ by, text }) => `${by} says: ${text}`,
  "attempt.withdrawn": ({ cause }) => `stopped, because ${WITHDRAWN[cause]}; no attempt is used`,
  "amendment.suggested": (suggestion) =>
    `suggests an amendment${formatSuffix([suggestion.reason, ...formatSuggestion(suggestion)].filter(Boolean).join("; "))}`,
  "amendment.accepted": ({ by, suggestion }) =>
    `amendment ${by === undefined ? "applied" : `accepted by ${by}`}${formatSuffix(formatSuggestion(suggestion).join("; "))}`,
};
