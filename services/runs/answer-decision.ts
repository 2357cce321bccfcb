// Answers a decision that has reached a run's owner, through the socket or through the cluster.
import type { Input } from "../../machines/orchestrator/input.js";
import { BadInput, describeError } from "../../src/base/errors.js";
import type { Event } from "../../src/events/schema.js";
import { type DecisionReply, type PersonDecision, personDecisionSchema } from "../../src/protocol/decision.js";
import { maskDeep } from "../secrets/known.js";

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
    return error instanceof BadInput ? { refused: error.message } : { gone: describeError(error) };
  }
}
