// Interprets a refusal by a model's server. It reads statuses and the fields of errors, never a transcript.
import * as z from "zod";
import { LIMITS } from "../../src/base/limits.js";
import { toOneLine } from "../../src/base/text/escape.js";
import { parseAgentJson } from "../../src/model/agent-output.js";
import type { Outcome } from "../../src/protocol/messages.js";
import { type Session, getAnswerKind, refuseAnswer } from "./harness.js";

export interface Failure {
  /** The HTTP status, or the one that stands for the program's own error code. */
  status?: number;
  retryAfterMs?: number;
  message: string;
  /** The model had answered at least once, so the login and the model's name are valid. */
  answered: boolean;
  /** Its last request got no response, or one that broke off. */
  lost?: boolean;
}

export const refusalSchema = z.object({
  status: z.number(),
  headers: z.record(z.string(), z.string()),
  body: z.string(),
});
export type Refusal = z.infer<typeof refusalSchema>;

const resetSchema = z.object({ error: z.object({ resets_at: z.number() }) });

/** How long an HTTP response says to wait. */
export function readRetryAfterMs({ headers, body }: Refusal): number | undefined {
  const resetsAt = resetSchema.safeParse(parseAgentJson(body)).data?.error.resets_at;
  const after = headers["retry-after"];
  return [
    Number(resetsAt ?? headers["anthropic-ratelimit-unified-reset"]) * 1000 - Date.now(),
    Number(headers["retry-after-ms"]),
    Number(after) * 1000,
    Date.parse(after ?? "") - Date.now(),
  ].find(Number.isFinite);
}

/**
 * The program sits out a short wait itself, which keeps its conversation. A long wait is a reason to change accounts.
 */
export function isLongWait(ms: number | undefined): boolean {
  return ms !== undefined && ms > LIMITS.blindRestMs;
}

/** The programs have no code for a connection that fails or breaks off, but pass on what their HTTP client said. */
const CONNECTION_ERRORS =
  /\b(fetch failed|terminated|stream disconnected|socket hang up|premature close|connection (error|reset|was closed)|E(CONN\w+|NOTFOUND|AI_AGAIN|TIMEDOUT|\w+UNREACH))\b/i;

/** `error` is the message of the error event with which a program gave up. */
export function isConnectionError(error: string | undefined): boolean {
  return CONNECTION_ERRORS.test(error ?? "");
}

/** A program that ran out of time while it could not reach its model has not failed. Otherwise it gave no answer. */
export function classifyTimeout(lost: boolean | undefined): Outcome | undefined {
  return lost ? { kind: "rate_limit", outage: "It was still trying when its time ran out." } : undefined;
}

/** `login` says how to log the program in. */
export function classifyFailure({ brief, account }: Session, failure: Failure, login: string): Outcome {
  const { status = 0, retryAfterMs: retry_after_ms, answered } = failure;
  const who = `The agent ${brief.task.agent}${account === undefined ? "" : ` (account ${account})`}`;
  const said = `It said: ${toOneLine(failure.message, 1000)}`;
  const trouble = (message: string): Outcome => ({ kind: "trouble", message: `${who} ${message} ${said}` });
  // An overloaded server, like a rate limit, does not count as a failed attempt.
  if (status === 429 || status >= 500) return { kind: "rate_limit", retry_after_ms };
  if (failure.lost && status === 0) return { kind: "rate_limit", outage: toOneLine(failure.message, 300) };
  if ([401, 402, 403].includes(status)) return trouble(`cannot log in. ${login}, then resume.`);
  const mend = "Mend `model` in the plan and amend, or map it under `aliases` in the config and resume --reload.";
  if (status === 404) return trouble(`does not know the model ${brief.model ?? "that it has by default"}. ${mend}`);
  if (!answered)
    return trouble(
      `got no answer from ${brief.model ?? "its model"}. Check its login, the model's id and the network.`,
    );
  return refuseAnswer(getAnswerKind(brief.phase), `a ${getAnswerKind(brief.phase)}`, failure.message);
}
