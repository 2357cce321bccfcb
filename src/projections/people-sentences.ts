// The sentences for the events that people's decisions lead to. The text is not escaped.
import { count, shortHash, some } from "../base/text/clip.js";
import type { peopleEvents } from "../events/people.js";
import type { DataOf } from "../events/schema.js";
import { suggestionLines } from "../model/suggestion.js";

const and = (text: string | undefined): string => (text ? `: ${text}` : "");

const WITHDRAWN = { cancel: "the run is cancelled", retry: "it starts again", amendment: "the plan has changed" };

export const PEOPLE_SENTENCES: { [T in keyof typeof peopleEvents]: (data: DataOf<T>) => string } = {
  "run.reopened": () => "the run has work to do again",
  "run.cancelled": ({ by, reason }) => `run cancelled by ${by}${and(reason)}`,
  "run.forked": ({ by, from, seq, onto }) =>
    `forked from ${from} ${onto === undefined ? `at event ${seq}` : `onto ${shortHash(onto)}`} by ${by}`,
  "plan.approved": ({ by }) => `plan approved by ${by}`,
  "plan.pinned": ({ by, source }) => `pinned to the plan's new text ${shortHash(source.blob)} by ${by}`,
  "plan.amended": ({ by, changes, fields }) =>
    `plan amended by ${by}${and(some([...changes.map(({ task, kind }) => `${kind} ${task}`), ...fields]))}`,
  "criteria.started": ({ commands, head }) =>
    `checking the kill criteria on ${shortHash(head)}: ${count(commands.length, "command")}`,
  "criteria.finished": ({ status, findings }) =>
    status === "passed" ? "the kill criteria hold" : `nothing new starts${and(findings[0]?.message)}`,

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
    const grant = supplied ? "work made by hand" : count(attempts, "new attempt");
    return `reopened by ${cause === "retry" ? by : "the amendment"}, with ${grant}`;
  },
  "task.carried": ({ next, findings }) =>
    next === "pending" ? "carried over, to be validated again" : `carried over as ${next}${and(findings[0]?.message)}`,
  "task.told": ({ by, text }) => `${by} says: ${text}`,
  "attempt.withdrawn": ({ cause }) => `stopped, because ${WITHDRAWN[cause]}; no attempt is used`,
  "amendment.suggested": (suggestion) =>
    `suggests an amendment${and([suggestion.reason, ...suggestionLines(suggestion)].filter(Boolean).join("; "))}`,
  "amendment.accepted": ({ by, suggestion }) =>
    `amendment ${by === undefined ? "applied" : `accepted by ${by}`}${and(suggestionLines(suggestion).join("; "))}`,
};
