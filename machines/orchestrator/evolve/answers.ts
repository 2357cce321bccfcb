// The answer to a call is read from its event, so a first answer and a repeated one cannot differ.
import type { Event } from "../../../src/events/schema.js";
import { selectObjections } from "../../../src/model/findings.js";
import type { Answer } from "../../../src/protocol/messages.js";

const TOLD = "A message from the person in charge of this run:";

export function readAnswer(event: Event<"action.audited" | "question.answered" | "usage.recorded">): Answer {
  if (event.type === "usage.recorded") return { allow: true, text: "", stop: false };
  const { told } = event.data;
  const answer = readAnswerWithoutNotes(event);
  if (!told) return answer;
  return { ...answer, told: true, text: [answer.text, ...told.map((text) => `${TOLD} ${text}`)].join("\n") };
}

function readAnswerWithoutNotes(event: Event<"action.audited" | "question.answered">): Answer {
  if (event.type === "question.answered") return { allow: true, text: event.data.answer, stop: false };
  const { status, findings, recommendation } = event.data;
  const reasons = selectObjections(findings).map(
    ({ rule, message, expected }) => `[${rule}] ${message}${expected === undefined ? "" : ` Expected: ${expected}`}`,
  );
  return {
    allow: status === "approved",
    text: reasons.join("\n") || "approved",
    stop: recommendation === "escalate_to_human",
  };
}
