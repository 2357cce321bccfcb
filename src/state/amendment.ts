// How two readings of a plan differ, and what that means for a task.
import { isDeepStrictEqual } from "node:util";
import type { DataOf } from "../events/schema.js";
import type { Plan, Task } from "../model/task.js";

export type Differences = Pick<DataOf<"plan.amended">, "changes" | "fields">;

/** Derived from the rest, so they are no change of their own. */
const DERIVED = ["tasks", "items", "assumed", "repair"];
const PLACEHOLDER = /\b(TBD|TODO)\b/;

/** A plan that was just read may hold `undefined` where one from the log holds nothing. */
const plain = (value: unknown): unknown => (value === undefined ? value : JSON.parse(JSON.stringify(value)));

export function fieldOf(subject: Task | Plan, field: string): unknown {
  return (subject as Record<string, unknown>)[field];
}

function differing<T extends Task | Plan>(was: T, now: T): string[] {
  return [...new Set([...Object.keys(was), ...Object.keys(now)])].filter(
    (field) => !DERIVED.includes(field) && !isDeepStrictEqual(plain(fieldOf(was, field)), plain(fieldOf(now, field))),
  );
}

/** Whether a field was left open, and now says something. A switch or a need is never open: absent, it means no. */
function fillsIn(was: Task, now: Task, field: string): boolean {
  const [before, after] = [fieldOf(was, field), fieldOf(now, field)];
  if (after === undefined || typeof after === "boolean" || ["needs", "omitted", "run"].includes(field)) return false;
  if (before === undefined || (field === "title" && before === was.id)) return true;
  if (typeof before === "string") return before.trim() === "" || PLACEHOLDER.test(before);
  if (!Array.isArray(before) || !Array.isArray(after)) return false;
  const settled = before.filter((item) => !PLACEHOLDER.test(String(item)));
  return (before.length === 0 || settled.length < before.length) && settled.every((item) => after.includes(item));
}

export function differencesBetween(was: Plan, now: Plan): Differences {
  const left = new Map(was.tasks.map((task) => [task.id, task]));
  const changes: Differences["changes"] = [];
  for (const task of now.tasks) {
    const before = left.get(task.id);
    left.delete(task.id);
    const fields = before ? differing(before, task) : [];
    if (!before) changes.push({ task: task.id, kind: "ADDED", fields });
    else if (fields.length > 0) {
      const kind = fields.every((field) => fillsIn(before, task, field)) ? "ENRICHED" : "MODIFIED";
      changes.push({ task: task.id, kind, fields });
    }
  }
  for (const task of left.keys()) changes.push({ task, kind: "REMOVED", fields: [] });
  return { changes, fields: differing(was, now) };
}

const among = (names: string[]) => (fields: readonly string[]) => fields.some((field) => names.includes(field));

/** What was proved of a done task no longer holds. */
export const voidsEvidence = among(["gate", "hidden_gate", "diagnostics", "acceptance"]);

/** An attempt that is under way is doing something that is no longer asked for. */
export function voidsWork(task: Task, fields: readonly string[]): boolean {
  const briefed = task.run === undefined ? ["objective", "acceptance", "agent", "mode"] : [];
  return among(["run", "needs", "human_gate", "omitted", ...briefed])(fields);
}

/** It might end otherwise if it were tried again, and a person who approved it would want to look again. */
export function matters(fields: readonly string[]): boolean {
  return fields.some((field) => !["title", "commit", "provides"].includes(field));
}
