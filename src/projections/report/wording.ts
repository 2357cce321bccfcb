// What the report's two layouts say in the same words. The text is not escaped.
import { formatCount, listSome } from "../../base/text/clip.js";
import { formatDuration } from "../../base/text/duration.js";
import { formatSpending } from "../amounts.js";
import type { ReportFacts, TaskResult } from "./facts.js";

/** The report lists at most this many items of a kind, and then says how many more there are. */
const MOST_LISTED = 30;

export function formatHeadline({ outcome }: ReportFacts): string {
  return `${outcome.charAt(0).toUpperCase()}${outcome.slice(1)}.`;
}

export function formatEffort({ ms, usage }: Pick<TaskResult, "ms" | "usage">): string {
  return [formatDuration(ms), formatSpending(usage)].filter(Boolean).join(", ");
}

const SUPPLIERS = { person: "a person", fork: "the run that it was forked from", amendment: "its earlier commit" };

/** Describes who did a task, such as "mine (jsonl), model m1, skills a, b". */
export function formatAssignee({ agent, harness, models, skills, supplied, authors }: TaskResult): string {
  if (authors?.length) return listSome(authors);
  if (supplied !== undefined) return SUPPLIERS[supplied];
  if (agent === undefined) return "its run command";
  return [
    harness === undefined || harness === agent ? agent : `${agent} (${harness})`,
    models.length > 0 && `model ${listSome(models)}`,
    skills.length > 0 && `skills ${listSome(skills)}`,
  ]
    .filter(Boolean)
    .join(", ");
}

export function formatResultStatus({ status, stopped, attempts, omitted }: TaskResult): string {
  return `${stopped ? "stopped" : status}${omitted ? ` (${omitted})` : attempts > 1 ? `, attempt ${attempts}` : ""}`;
}

export function explainNoValidation({ branch, validation }: ReportFacts): string {
  if (branch === undefined) return "Each turn was tested by itself.";
  return validation.status === "pending" ? "The final validation has not run." : "There was no command to run.";
}

/** The first items, and a line for the rest if there is any. */
export function takeFirst<T>(items: readonly T[], noun: string): { shown: T[]; rest: string[] } {
  const more = items.length - MOST_LISTED;
  const rest = more > 0 ? [`And ${formatCount(more, `more ${noun}`)}, in: countersign report --json`] : [];
  return { shown: items.slice(0, MOST_LISTED), rest };
}

/** Chooses the tasks to list, in plan order. When not all fit, it keeps those that went wrong or have concerns. */
export function selectListedTasks({ result }: ReportFacts): { shown: TaskResult[]; rest: string[] } {
  const weigh = ({ status, attempts, concerns }: TaskResult): number =>
    status !== "done" && attempts > 0 ? 3 : concerns.length > 0 ? 2 : Number(attempts > 0);
  const { shown, rest } = takeFirst(
    result.toSorted((a, b) => weigh(b) - weigh(a)),
    "task",
  );
  return { shown: result.filter((task) => shown.includes(task)), rest };
}
