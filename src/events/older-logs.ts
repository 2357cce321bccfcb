// Release 0.1.0 stored some facts only as part of a message. This file alone reads such text; later logs have fields.
import type { Finding } from "../model/findings.js";
import type { DataOf } from "./schema.js";

/** Returns a stored finding with the fields that its text states, if it lacks them. */
export function completeFinding(finding: Finding): Finding {
  const exit = /^exited (\d+)/.exec(finding.actual ?? "")?.[1];
  const policy = /^The policy (.+) (?:failed|answered nonsense)\. Mend it/.exec(finding.message)?.[1];
  return {
    ...(exit !== undefined && { exit: Number(exit) }),
    ...(finding.rule === "policy-error" && { policy }),
    ...finding,
  };
}

/** Whether a run waits only because some of its tasks wait for a person. */
export function waitsForTasks({ for_tasks, reason }: DataOf<"run.waiting">): boolean {
  return for_tasks ?? reason.startsWith("A person must decide on ");
}
