// Ends an attempt that does not land. The task is retried, fails, or waits for a person.
import { LIMITS } from "../../../src/base/limits.js";
import type { DataOf } from "../../../src/events/schema.js";
import { type Finding, bounded, denies } from "../../../src/model/findings.js";
import { keptRef } from "../../../src/model/refs.js";
import { type TaskState, attemptOf, taskOf } from "../../../src/state/state.js";
import type { Decision } from "./decision.js";

/** Returns the ref under which to keep the attempt's work, if it may have any. */
function findRefToKeep(decision: Decision, task: TaskState, suffix = ""): string | undefined {
  const { work, unfinished } = attemptOf(task);
  if (work === null && unfinished.length === 0) return undefined;
  return keptRef(decision.state.run, task.id, `${task.attempts}${suffix}`);
}

/** `findings` are those that no event holds yet; without any, the cause is the last verdict. */
export function failAttempt(decision: Decision, task: TaskState, findings: readonly Finding[] = []): void {
  const { objections, report, supplied } = attemptOf(task);
  const conflict = findings.length === 0 && objections.some(({ rule }) => rule === "conflict");
  const free = conflict && !supplied && task.conflicts < LIMITS.freeConflicts;
  const ending = report?.status === "BLOCKED" ? "blocked" : "failed";
  const next = free || task.used + 1 < task.allowed ? "retry" : ending;
  const keep = findRefToKeep(decision, task, free ? `-conflict-${task.conflicts + 1}` : "");
  decision.about(task, "attempt.failed", { next, findings: bounded(findings), free, keep });
  if (next !== "retry") skipDescendants(decision, task.id);
}

/** Skips every task that depends on `from`, which is the failed task or one that was skipped because of it. */
export function skipDescendants(decision: Decision, because: string, from = because): void {
  const pending = [from];
  for (const id of pending) {
    for (const dependent of decision.state.dependents.get(id) ?? []) {
      if (decision.offer({ type: "task.skipped", task: dependent, data: { because } })) pending.push(dependent);
    }
  }
}

export function awaitPerson(decision: Decision, task: TaskState, on: DataOf<"task.waiting">["on"]): void {
  decision.about(task, "task.waiting", {
    on,
    findings: on === "launch" || on === "amendment" ? [] : [...attemptOf(task).objections],
    keep: findRefToKeep(decision, task),
  });
}

/** A person can waive an escalation, or a last attempt's changes to tests. Nobody can waive a failed gate. */
function isForAPerson(task: TaskState): boolean {
  const last = task.used + 1 >= task.allowed;
  return !denies(attemptOf(task).objections.filter(({ rule }) => !(last && rule === "test-integrity")));
}

export function endRefusedAttempts(decision: Decision): void {
  for (const id of decision.state.active) {
    const task = taskOf(decision.state, id);
    if (task.phase !== "refused") continue;
    if (isForAPerson(task)) awaitPerson(decision, task, attemptOf(task).report ? "result" : "proposal");
    else failAttempt(decision, task);
  }
}
