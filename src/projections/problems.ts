// Says briefly what is wrong with a task or a run. The text is not escaped.
import { findFailingLine } from "../base/text/summary-line.js";
import { completeFinding } from "../events/older-logs.js";
import { type Finding, selectObjections } from "../model/findings.js";
import { type RunState, type TaskState, listTasks } from "../state/state.js";
import { formatFindingLine } from "./sentences.js";
import { describeTaskStatus } from "./summary.js";

export interface RunProblem {
  about: "the run" | "the plan" | "final validation";
  status: "failed" | "waiting" | "stopped" | "cancelled";
  note: string;
}

/** Picks the most informative line of a failed command's output. Other findings need only their message. */
export function pickOutputLine(finding: Finding): string[] {
  const { exit, actual = "" } = completeFinding(finding);
  const line = exit === undefined ? "" : findFailingLine(actual.replace(/^.*/, ""));
  return line ? [line] : [];
}

/** Why a task has failed, is blocked or waits. */
export function explainTask(task: TaskState): string[] {
  const [cause] = task.phase === "waiting" ? (task.waiting?.findings ?? []) : task.feedback;
  return [describeTaskStatus(task), ...(cause ? pickOutputLine(cause) : [])].filter(Boolean);
}

/** What is wrong with the run as a whole. */
export function listRunProblems(state: RunState): RunProblem[] {
  const { reason, phase, validation, criteria, cancelled } = state;
  const troubles: RunProblem[] = [];
  const refuse = (about: RunProblem["about"], findings: readonly Finding[]): void => {
    for (const one of selectObjections(findings)) {
      troubles.push({ about, status: "failed", note: [formatFindingLine(one), ...pickOutputLine(one)].join(" ") });
    }
  };
  refuse("the plan", criteria.findings);
  if (cancelled) {
    const note = `Cancelled by ${cancelled.by}${cancelled.reason === undefined ? "." : `: ${cancelled.reason}`}`;
    troubles.push({ about: "the run", status: "cancelled", note });
  }
  // If a run only waits for its tasks, their own problems already explain it.
  const forTasks =
    phase === "waiting" && state.waitsForTasks && listTasks(state).some((task) => task.phase === "waiting");
  if (reason !== undefined && !forTasks) {
    troubles.push({ about: "the run", status: phase === "halted" ? "stopped" : "waiting", note: reason });
  }
  if (validation.status === "failed") refuse("final validation", validation.findings);
  return troubles;
}
