// The differences between two readings of a plan, as `amend` prints them.
import { toOneLine } from "../base/text/escape.js";
import type { Plan, Task } from "../model/task.js";
import { type Differences, affectsOutcome, getField, voidsEvidence } from "../state/amendment.js";
import { createRegroupingFinder } from "../state/landed-items.js";
import type { RunState } from "../state/state.js";
import { findRow } from "../state/table.js";
import { OMISSIONS } from "./summary.js";

const toLines = (value: unknown): string[] =>
  [value ?? []].flat().map((item) => (typeof item === "string" ? item : JSON.stringify(item)));

function describeStatus(subject: Task | Plan): string {
  const omitted = "omitted" in subject ? subject.omitted : undefined;
  return omitted ? OMISSIONS[omitted] : "to be run";
}

function formatField(was: Task | Plan, now: Task | Plan, field: string): string[] {
  if (field === "omitted") return [`  ~ ${describeStatus(was)} → ${describeStatus(now)}`];
  const [before, after] = [toLines(getField(was, field)), toLines(getField(now, field))];
  const markUniqueLines = (mark: string, lines: string[], others: string[]): string[] =>
    lines.filter((line) => !others.includes(line)).map((line) => `  ${mark} ${field}: ${toOneLine(line, 2000)}`);
  const lines = [...markUniqueLines("-", before, after), ...markUniqueLines("+", after, before)];
  return lines.length > 0 ? lines : [`  ~ ${field}: the same items, listed otherwise`];
}

export function formatDifferences(was: Plan, now: Plan, { changes, fields }: Differences): string {
  const [before, after] = [was, now].map(({ tasks }) => new Map(tasks.map((task) => [task.id, task])));
  const lines = changes.flatMap(({ task: id, kind, fields: changed }) => {
    const [old, task] = [before?.get(id), after?.get(id)];
    const title = (task ?? old)?.title;
    const heading = `${kind.padEnd(8)}  ${toOneLine(title === id ? id : `${id}: ${title}`)}`;
    return [heading, ...(old && task ? changed.flatMap((field) => formatField(old, task, field)) : [])];
  });
  if (fields.length > 0)
    lines.push("MODIFIED  the plan itself", ...fields.flatMap((field) => formatField(was, now, field)));
  return lines.join("\n") || "No task and no field of the plan differs.";
}

/** Describes the changes to tasks that are already done, so that nobody expects them to undo or redo those tasks. */
export function formatLateChanges(state: RunState, now: Plan, { changes }: Differences): string {
  const regrouping = createRegroupingFinder(state, now);
  const grown = new Set(now.tasks.filter((task) => regrouping(task).fresh).map(({ id }) => id));
  const lines = changes.flatMap(({ task: id, kind, fields }) => {
    const task = findRow(state.tasks, id);
    if (task?.phase !== "done" || task.attempts === 0) return [];
    if (kind === "REMOVED") return task.commit === null ? [] : `${toOneLine(id)}: its commit stays on the branch`;
    const late = affectsOutcome(fields) && !voidsEvidence(fields) && !grown.has(id);
    return late ? `${toOneLine(id)}: stays done; only a changed gate or acceptance reopens a task` : [];
  });
  return lines.join("\n");
}
