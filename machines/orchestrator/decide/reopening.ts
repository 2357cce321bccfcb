// Undoes earlier outcomes: it withdraws an attempt, reopens skipped tasks, or reopens the run.
import type { DataOf } from "../../../src/events/schema.js";
import { nameKeptRef } from "../../../src/model/refs.js";
import { type TaskState, getAttempt, getTask, listTasks } from "../../../src/state/state.js";
import { can } from "../evolve.js";
import { nameAttemptWork, skipDescendants } from "./attempts.js";
import type { Decision } from "./decision.js";

/** Ends the task's attempt, if it has one that can still be stopped, and keeps its work (I8). */
export function withdraw(decision: Decision, task: TaskState, cause: DataOf<"attempt.withdrawn">["cause"]): void {
  const { state } = decision;
  if (!can(state, { type: "attempt.withdrawn", task: task.id, data: { cause } })) return;
  const { work, unfinished } = getAttempt(task);
  // A waiting task's work is kept already, but under the attempt's number, which the next attempt uses again.
  const unkept =
    !(task.waiting && cause === "cancel") && (work !== null || unfinished.length > 0 || task.phase === "executing");
  const name = cause === "cancel" ? nameAttemptWork(task) : `${task.attempts}-stopped-${state.seq + 1}`;
  decision.emitForTask(task, "attempt.withdrawn", {
    cause,
    keep: unkept ? nameKeptRef(state.run, task.id, name) : undefined,
  });
}

/** Reopens and skips tasks until exactly those are skipped that depend on a failed one. */
export function updateSkippedTasks(decision: Decision, by: string): void {
  const tasks = listTasks(decision.state);
  const failures = tasks.filter(({ phase }) => phase === "failed" || phase === "blocked").map(({ id }) => id);
  const causes = new Map<string, Set<string>>(failures.map((id) => [id, new Set([id])]));
  for (const [because, held] of causes) {
    for (const id of held) {
      for (const dependent of decision.state.dependents.get(id) ?? []) {
        if (getTask(decision.state, dependent).phase === "skipped") held.add(dependent);
      }
    }
    held.delete(because);
  }
  for (const { id, phase, heldUpBy, spec, allowed, used } of tasks) {
    if (phase !== "skipped" || spec.omitted || causes.get(heldUpBy ?? "")?.has(id)) continue;
    decision.emit({ type: "task.reopened", task: id, data: { by, cause: "needs", attempts: allowed - used } });
  }
  for (const { id, phase, heldUpBy } of listTasks(decision.state)) {
    if (phase === "failed" || phase === "blocked") skipDescendants(decision, id);
    else if (phase === "skipped" && heldUpBy !== undefined) skipDescendants(decision, heldUpBy, id);
  }
}

/** Lets a run go on that waits, validates, has ended, or was stopped by a kill criterion. */
export function reopenRun(decision: Decision): void {
  const { phase, criteria } = decision.state;
  const open = (phase === "running" || phase === "halted") && criteria.findings.length === 0;
  if (!open) decision.emit({ type: "run.reopened", data: {} });
}
