// What a run's owner does with a decision that reaches it, by whatever way.
import type { Input } from "../../machines/orchestrator/decide.js";
import { BadInput, messageOf } from "../../src/errors.js";
import type { Event } from "../../src/events/schema.js";
import { type PersonDecision, personDecisionSchema } from "../../src/people/decision.js";
import { maskDeep } from "../secrets/known.js";

/** The events once they are durable; or why `decide` refused; or that the owner no longer has the run. */
export type DecisionReply = { events: Event[] } | { refused: string } | { gone: string };

export type Submit = (input: Input) => Promise<Event[]>;

export function parseDecision(message: unknown): PersonDecision {
  const { data, error } = personDecisionSchema.safeParse(message);
  if (data) return maskDeep(data);
  throw new BadInput(error.issues.map(({ path, message }) => `The ${path.join(".")} ${message}`).join("\n"));
}

export async function answerDecision(message: unknown, submit: Submit): Promise<DecisionReply> {
  try {
    return { events: await submit({ type: "decision", decision: parseDecision(message) }) };
  } catch (error) {
    return error instanceof BadInput ? { refused: error.message } : { gone: messageOf(error) };
  }
}
