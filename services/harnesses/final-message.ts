// Asks for JSON, and finds it among other text, for programs whose answer is their last message.
import { LIMITS } from "../../src/base/limits.js";
import { clip } from "../../src/base/text/clip.js";
import type { Facts } from "../../src/briefs/facts.js";
import { parseAgentJson } from "../../src/model/agent-output.js";
import type { Outcome } from "../../src/protocol/messages.js";
import { buildAnswerSchema, checkModelAnswer, nameAnswer } from "./answer-schemas.js";
import { explainHowToAsk } from "./calls.js";
import { type AnswerKind, refuseAnswer } from "./harness.js";

const MOST_TRIES = 30;

export function formatJsonClosing(facts: Facts, continues = false): string {
  const schema = continues
    ? "the same schema, and nothing else."
    : `this schema, and nothing else.\n\n${buildAnswerSchema(facts)}`;
  return `${explainHowToAsk(facts)}Hand in ${nameAnswer(facts)} as your last message: one JSON object that fits ${schema}`;
}

/** Finds the JSON object that ends last. Of nested objects, it takes the outermost. */
function findLastObject(text: string): Record<string, unknown> | undefined {
  const starts = [
    ...text.matchAll(
      /\{(?=\s*"(status|proposed_actions|report|plan|items|text|step_id|summary|files_\w+|validation|concerns|shortcuts)")/g,
    ),
  ];
  const ends = [...text.matchAll(/\}/g)].slice(-MOST_TRIES).reverse();
  for (const end of ends) {
    for (const start of starts.slice(-MOST_TRIES)) {
      const found = parseAgentJson(text.slice(start.index, end.index + 1));
      if (found) return found;
    }
  }
  return undefined;
}

export function readOutcomeFromText(kind: AnswerKind, text: string): Outcome {
  const value = parseAgentJson(text) ?? findLastObject(text);
  if (value) return checkModelAnswer(kind, value);
  if (kind === "answer") return { kind, text };
  return refuseAnswer(kind, `a ${kind} in JSON as the last message`, clip(text, LIMITS.excerptChars) || "no message");
}
