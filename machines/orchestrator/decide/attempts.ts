// Ends an attempt that does not land. The task is retried, fails, or waits for a person.
import { LIMITS } from "../../../src/base/limits.js";
import type { DataOf } from "../../../src/events/schema.js";
import { type Finding, denies, limitFindings } from "../../../src/model/findings.js";
import { nameKeptRef } from "../../../src/model/refs.js";
import { type TaskState, getAttempt, getTask } from "../../../src/state/state.js";
import type { Decision } from "./decision.js";

/** A person's work may take the place of what a launch left in the same attempt, so it gets a name of its own (I8). */
export function nameAttemptWork(task: TaskState): string {
  const replaces = getAttempt(task).supplied !== undefined && task.launches > 1;
  return replaces ? `${task.attempts}-by-hand-${task.launches}` : `${task.attempts}`;
}

/** Returns the ref under which to keep the attempt's work, if it may have any. */
function findRefToKeep(decision: Decision, task: TaskState, suffix = ""): string | undefined {
  const { work, unfinished } = getAttempt(task);
  if (work === null && unfinished.length === 0) return undefined;
  return nameKeptRef(decision.state.run, task.id, `${nameAttemptWork(task)}${suffix}`);
}

/** `findings` are those that no event holds yet; without any, the cause is the last verdict. */
export function failAttempt(decision: Decision, task: TaskState, findings: readonly Finding[] = []): void {
  const { objections, report, supplied } = getAttempt(task);
  const clash = findings.length === 0 && objections.some(({ rule }) => rule === "conflict");
  const free = clash && !supplied && task.conflicts < LIMITS.freeClashes;
  const ending = report?.status === "BLOCKED" ? "blocked" : "failed";
  const next = free || task.used + 1 < task.allowed ? "retry" : ending;
  const keep = findRefToKeep(decision, task, free ? `-conflict-${task.conflicts + 1}` : "");
  decision.emitForTask(task, "attempt.failed", { next, findings: limitFindings(findings), free, keep });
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
  decision.emitForTask(task, "task.waiting", {
    on,
    findings: on === "launch" || on === "amendment" ? [] : [...getAttempt(task).objections],
    keep: findRefToKeep(decision, task),
  });
}

/** The rules that doubt a passing gate. They can be wrong, so a person has the last word on them. */
const DOUBTS = new Set(["test-integrity", "fitted", "shortcut"]);

/** A person can waive an escalation, or the doubts about a last attempt. Nobody can waive a failed gate. */
export function isForAPerson(objections: readonly Finding[], lastAttempt: boolean): boolean {
  return !denies(objections.filter(({ rule }) => !(lastAttempt && DOUBTS.has(rule))));
}

export function endRefusedAttempts(decision: Decision): void {
  for (const id of decision.state.active) {
    const task = getTask(decision.state, id);
    if (task.phase !== "refused") continue;
    if (isForAPerson(getAttempt(task).objections, task.used + 1 >= task.allowed))
      awaitPerson(decision, task, getAttempt(task).report ? "result" : "proposal");
    else failAttempt(decision, task);
  }
}
