// An amendment that an executor suggests for its own task. It can only add, so applying it twice changes nothing.
import * as z from "zod";
import { LIMITS } from "../base/limits.js";
import { clip } from "../base/text/clip.js";
import type { Task } from "./task.js";

const additions = z
  .preprocess((value) => (typeof value === "string" ? [value] : value), z.array(z.string().max(4096)).max(100))
  .optional();

export const suggestionSchema = z.object({
  /** Says what is missing from the plan. */
  reason: z.string().default(""),
  files: additions,
  acceptance: additions,
  inputs: additions,
  provides: additions,
  cost: z.string().max(4096).optional(),
});
export type Suggestion = z.infer<typeof suggestionSchema>;

const LISTS = ["files", "acceptance", "inputs", "provides"] as const;
type Suggestible = Pick<Task, "cost"> & Partial<Record<(typeof LISTS)[number], string[]>>;

/** What a suggestion would add to a task, without what the task has already. */
export function selectAdditions(suggestion: Suggestion, task: Suggestible): Suggestion {
  const news: Suggestion = { reason: clip(suggestion.reason, LIMITS.excerptChars) };
  for (const field of LISTS) {
    // A task without `files` may propose any path, and a list would take that away.
    if (field === "files" && task.files === undefined) continue;
    const added = [...new Set(suggestion[field])].filter((item) => item.trim() && !task[field]?.includes(item));
    if (added.length > 0) news[field] = added;
  }
  if (suggestion.cost?.trim() && suggestion.cost !== task.cost) news.cost = suggestion.cost;
  return news;
}

/** Whether a suggestion needs a person's approval, because it touches scope, acceptance, inputs or cost. */
export function needsAPerson({ files, acceptance, inputs, cost }: Suggestion): boolean {
  return (files ?? acceptance ?? inputs ?? cost) !== undefined;
}

export function withSuggestion<T extends Suggestible>(task: T, suggestion: Suggestion): T {
  const news = selectAdditions(suggestion, task);
  const lists = LISTS.flatMap((field) => (news[field] ? [[field, [...(task[field] ?? []), ...news[field]]]] : []));
  return { ...task, ...(Object.fromEntries(lists) as Suggestible), ...(news.cost && { cost: news.cost }) };
}

/** Returns a line for each addition. The text is not escaped. */
export function formatSuggestion(suggestion: Suggestion): string[] {
  const added = LISTS.flatMap((field) => (suggestion[field] ?? []).map((item) => `${field} + ${item}`));
  return suggestion.cost === undefined ? added : [...added, `cost = ${suggestion.cost}`];
}
