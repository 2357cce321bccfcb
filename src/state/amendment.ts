// Finds how two readings of a plan differ, and what that means for a task.
import { isDeepStrictEqual } from "node:util";
import type { DataOf } from "../events/schema.js";
import type { Plan, Task } from "../model/task.js";

export type Differences = Pick<DataOf<"plan.amended">, "changes" | "fields">;

/** These fields are derived from the others, so they do not count as changes. */
const DERIVED = ["tasks", "items", "assumed", "repair"];
const PLACEHOLDER = /\b(TBD|TODO)\b/;

/** A plan that was just read may hold `undefined` where one from the log holds nothing. */
const toJson = (value: unknown): unknown => (value === undefined ? value : JSON.parse(JSON.stringify(value)));

export function getField(subject: Task | Plan, field: string): unknown {
  return (subject as Record<string, unknown>)[field];
}

function listChangedFields<T extends Task | Plan>(was: T, now: T): string[] {
  return [...new Set([...Object.keys(was), ...Object.keys(now)])].filter(
    (field) =>
      !DERIVED.includes(field) && !isDeepStrictEqual(toJson(getField(was, field)), toJson(getField(now, field))),
  );
}

/** Whether a field was left open, and now says something. A missing switch or need is not open, because it means no. */
function fillsIn(was: Task, now: Task, field: string): boolean {
  const [before, after] = [getField(was, field), getField(now, field)];
  if (after === undefined || typeof after === "boolean" || ["needs", "omitted", "run"].includes(field)) return false;
  if (before === undefined || (field === "title" && before === was.id)) return true;
  if (typeof before === "string") return before.trim() === "" || PLACEHOLDER.test(before);
  if (!Array.isArray(before) || !Array.isArray(after)) return false;
  const settled = before.filter((item) => !PLACEHOLDER.test(String(item)));
  return (before.length === 0 || settled.length < before.length) && settled.every((item) => after.includes(item));
}

export function comparePlans(was: Plan, now: Plan): Differences {
  const left = new Map(was.tasks.map((task) => [task.id, task]));
  const changes: Differences["changes"] = [];
  for (const task of now.tasks) {
    const before = left.get(task.id);
    left.delete(task.id);
    const fields = before ? listChangedFields(before, task) : [];
    if (!before) changes.push({ task: task.id, kind: "ADDED", fields });
    else if (fields.length > 0) {
      const kind = fields.every((field) => fillsIn(before, task, field)) ? "ENRICHED" : "MODIFIED";
      changes.push({ task: task.id, kind, fields });
    }
  }
  for (const task of left.keys()) changes.push({ task, kind: "REMOVED", fields: [] });
  return { changes, fields: listChangedFields(was, now) };
}

const includesAnyOf = (names: string[]) => (fields: readonly string[]) => fields.some((field) => names.includes(field));

/** Whether changing these fields invalidates the evidence of a done task. */
export const voidsEvidence = includesAnyOf(["gate", "hidden_gate", "diagnostics", "acceptance"]);

/** Whether changing these fields means that a running attempt does something that is no longer asked for. */
export function voidsWork(task: Task, fields: readonly string[]): boolean {
  const briefed = task.run === undefined ? ["objective", "acceptance", "agent", "mode"] : [];
  return includesAnyOf(["run", "needs", "human_gate", "omitted", ...briefed])(fields);
}

/**
 * Whether changing these fields could change the task's outcome, so that an earlier failure or approval no longer holds.
 */
export function affectsOutcome(fields: readonly string[]): boolean {
  return fields.some((field) => !["title", "commit", "provides"].includes(field));
}
