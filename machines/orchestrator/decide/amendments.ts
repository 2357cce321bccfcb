// Handles a new text for the pinned plan, and the amendments that executors suggest.
import { BadInput } from "../../../src/base/errors.js";
import type { Supplied } from "../../../src/events/parts.js";
import { type Suggestion, formatSuggestion, needsAPerson, selectAdditions } from "../../../src/model/suggestion.js";
import { formatCommand } from "../../../src/projections/next-steps.js";
import type { DecisionOf } from "../../../src/protocol/decision.js";
import { affectsOutcome, comparePlans, voidsEvidence, voidsWork } from "../../../src/state/amendment.js";
import { createRegroupingFinder } from "../../../src/state/landed-items.js";
import { type RunState, type TaskState, getTask } from "../../../src/state/state.js";
import { findRow } from "../../../src/state/table.js";
import { awaitPerson } from "./attempts.js";
import type { Decision } from "./decision.js";
import { reopenRun, updateSkippedTasks, withdraw } from "./reopening.js";

function requirePinned({ started }: RunState, was: string): void {
  if (was !== started.source.blob) throw new BadInput("The plan was amended in the meantime. Try again.");
}

export function handlePin(decision: Decision, { by, source, plan, was, written = [] }: DecisionOf<"pin">): void {
  requirePinned(decision.state, was);
  decision.emit({ type: "plan.pinned", data: { by, source, plan, written } });
}

export function handleAmendment(decision: Decision, { by, source, plan, was, only }: DecisionOf<"amend">): void {
  const before = decision.state;
  requirePinned(before, was);
  const { changes, fields } = comparePlans(before.written, plan);
  if (changes.length + fields.length === 0) {
    const same = source.blob === was && source.file === before.started.source.file;
    return same ? undefined : decision.emit({ type: "plan.pinned", data: { by, source, plan, written: [] } });
  }

  for (const { task: id, kind, fields: changed } of changes) {
    const task = findRow(before.tasks, id);
    if (id === before.repair) throw new BadInput(`The run has a task "${id}" of its own. Give the new one another id.`);
    if (task?.phase === "landing") {
      throw new BadInput(`Task ${id} is landing. Let that end, then amend again: ${formatCommand(before, "resume")}`);
    }
    if (task && (kind === "REMOVED" || isOutdated(task, changed))) withdraw(decision, task, "amendment");
  }
  decision.emit({ type: "plan.amended", data: { by, source, plan, changes, fields, only } });

  const regrouping = createRegroupingFinder(before, plan);
  for (const { task: id, fields: changed } of changes) {
    const task = getTask(decision.state, id);
    if (task.spec.omitted) continue;
    const reopen = (attempts: number, supplied?: Supplied): void =>
      decision.emit({ type: "task.reopened", task: id, data: { by, cause: "amendment", attempts, supplied } });
    const { landed, fresh } = regrouping(task.spec);
    if (task.phase === "done") {
      if (fresh) reopen(task.spec.attempts);
      else if (voidsEvidence(changed)) reopen(1 + task.spec.attempts, describeLandedWork(task, changed));
    } else if (task.phase === "pending" && landed.length > 0 && !fresh) {
      reopen(1 + task.spec.attempts, describeLandedWork(task, []));
    } else if ((task.phase === "failed" || task.phase === "blocked") && affectsOutcome(changed))
      reopen(task.spec.attempts);
    if (fresh && landed.length > 0) {
      const text = `This run has done these already; do not do them again: ${landed.map((item) => `${item.id} ${item.title}`).join("; ")}`;
      if (!task.notes.some((note) => note.text === text))
        decision.emit({ type: "task.told", task: id, data: { by: "countersign", text } });
    }
  }
  updateSkippedTasks(decision, by);
  reopenRun(decision);
}

/** A result that waits is gated again anyway. Any other wait or approval was for the task as it stood. */
function isOutdated({ spec, waiting }: TaskState, changed: readonly string[]): boolean {
  return voidsWork(spec, changed) || (waiting !== undefined && waiting.on !== "result" && affectsOutcome(changed));
}

/** The work is in the head already. Its change is named only so that a reviewer can check it against new criteria. */
function describeLandedWork({ landed, attempt }: TaskState, changed: readonly string[]): Supplied {
  const change = changed.includes("acceptance") ? landed : undefined;
  return { origin: "amendment", change, artifacts: attempt?.artifacts };
}

/** Records what an executor suggests, and applies it if it may. Returns whether the task waits for a person. */
export function handleSuggestion(decision: Decision, task: TaskState, suggested: Suggestion): boolean {
  const suggestion = selectAdditions(suggested, task.spec);
  const adds = formatSuggestion(suggestion).length > 0;
  if (!adds && suggestion.reason.trim() === "") return false;
  const after = decision.emitForTask(task, "amendment.suggested", suggestion);
  if (needsAPerson(suggestion)) awaitPerson(decision, after, "amendment");
  else if (adds) decision.emitForTask(after, "amendment.accepted", { suggestion });
  return needsAPerson(suggestion);
}
