// Defines the messages between the auditor and a policy's process. The process answers one request at a time.
import type { ResultContext } from "../../src/policies/policy.js";

export const HOOKS = ["proposal", "action", "result"] as const;
export type PolicyHook = (typeof HOOKS)[number];

/** The functions of a `result` hook's context. They run in the auditor's process. */
export type Readers = Pick<ResultContext, "read" | "readBase">;

/**
 * The path that a stored policy sees as its own. Nothing exists there, so a policy that reads a file beside its source
 * fails at once, and cannot depend on a file that the run has not stored.
 */
export const STORED_FILE = "/stored-policy/policy.mjs";

/** What a policy's default export holds. */
export interface PolicyOutline {
  name: string;
  hooks: PolicyHook[];
}

export type Request = { type: "load"; code: string } | { type: "call"; hook: PolicyHook; facts: object };
export type ToHost = Request | { type: "file"; id: number; text?: string };

export type FromHost =
  | { type: "answer"; value?: unknown }
  | { type: "failure"; message: string }
  | { type: "read"; reader: keyof Readers; id: number; path: string };
