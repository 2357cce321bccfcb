// The differences between two readings of a plan, as `amend` prints them.
import { oneLine } from "../base/text/escape.js";
import type { Plan, Task } from "../model/task.js";
import { type Differences, fieldOf, matters, voidsEvidence } from "../state/amendment.js";
import { regroupingOf } from "../state/landed-items.js";
import type { RunState } from "../state/state.js";
import { rowNamed } from "../state/table.js";
import { OMISSIONS } from "./summary.js";

const linesOf = (value: unknown): string[] =>
  [value ?? []].flat().map((item) => (typeof item === "string" ? item : JSON.stringify(item)));

function describeStatus(subject: Task | Plan): string {
  const omitted = "omitted" in subject ? subject.omitted : undefined;
  return omitted ? OMISSIONS[omitted] : "to be run";
}

function fieldLines(was: Task | Plan, now: Task | Plan, field: string): string[] {
  if (field === "omitted") return [`  ~ ${describeStatus(was)} → ${describeStatus(now)}`];
  const [before, after] = [linesOf(fieldOf(was, field)), linesOf(fieldOf(now, field))];
  const markUniqueLines = (mark: string, lines: string[], others: string[]): string[] =>
    lines.filter((line) => !others.includes(line)).map((line) => `  ${mark} ${field}: ${oneLine(line, 2000)}`);
  const lines = [...markUniqueLines("-", before, after), ...markUniqueLines("+", after, before)];
  return lines.length > 0 ? lines : [`  ~ ${field}: the same items, listed otherwise`];
}

export function differencesText(was: Plan, now: Plan, { changes, fields }: Differences): string {
  const [before, after] = [was, now].map(({ tasks }) => new Map(tasks.map((task) => [task.id, task])));
  const lines = changes.flatMap(({ task: id, kind, fields: changed }) => {
    const [old, task] = [before?.get(id), after?.get(id)];
    const title = (task ?? old)?.title;
    const heading = `${kind.padEnd(8)}  ${oneLine(title === id ? id : `${id}: ${title}`)}`;
    return [heading, ...(old && task ? changed.flatMap((field) => fieldLines(old, task, field)) : [])];
  });
  if (fields.length > 0)
    lines.push("MODIFIED  the plan itself", ...fields.flatMap((field) => fieldLines(was, now, field)));
  return lines.join("\n") || "No task and no field of the plan differs.";
}

/** Describes the changes to tasks that are already done, so that nobody expects them to undo or redo those tasks. */
export function staysDoneText(state: RunState, now: Plan, { changes }: Differences): string {
  const regrouping = regroupingOf(state, now);
  const grown = new Set(now.tasks.filter((task) => regrouping(task).fresh).map(({ id }) => id));
  const lines = changes.flatMap(({ task: id, kind, fields }) => {
    const task = rowNamed(state.tasks, id);
    if (task?.phase !== "done" || task.attempts === 0) return [];
    if (kind === "REMOVED") return task.commit === null ? [] : `${oneLine(id)}: its commit stays on the branch`;
    const late = matters(fields) && !voidsEvidence(fields) && !grown.has(id);
    return late ? `${oneLine(id)}: stays done; only a changed gate or acceptance reopens a task` : [];
  });
  return lines.join("\n");
}
