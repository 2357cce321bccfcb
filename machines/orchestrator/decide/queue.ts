// Advances the landing queue.
// All candidates are gated at once, each on top of those ahead of it. Only the first is judged.
import { requireDefined } from "../../../src/base/errors.js";
import type { Inspection } from "../../../src/events/schema.js";
import { type Finding, PORT_CURES, buildVerdict, selectObjections, warn } from "../../../src/model/findings.js";
import { applyAnswers } from "../../../src/model/review.js";
import { type RunState, type TaskState, getAttempt, getTask } from "../../../src/state/state.js";
import { findAwaitedTask } from "../../../src/state/turns.js";
import type { Decision } from "./decision.js";
import { askReviewer } from "./reviews.js";

export function advanceQueue(decision: Decision): void {
  const [front] = decision.state.queue.tasks;
  if (front === undefined || findAwaitedTask(decision.state)) return;
  const before = decision.state;
  judgeFront(decision, getTask(decision.state, front));
  // After a verdict the next task is judged first, because its result may still hold or its gate may need to run alone.
  if (decision.state === before && before.queue.phase !== "alone") stackGates(decision);
}

function judgeFront(decision: Decision, task: TaskState): void {
  const { state } = decision;
  const { gate, firstFailure, approval, questions } = getAttempt(task);
  const order = (next: "stacked" | "alone"): void =>
    void decision.emitForTask(task, "gate.ordered", { next, ahead: [] });

  if (task.phase === "landing") {
    if (!approval?.data.landing) decision.emitForTask(task, "task.completed", {});
    return;
  }
  if (!gate && state.queue.phase === "alone") return order("alone");
  if (!gate?.result || gate.ahead.length > 0) return;
  const { result } = gate;
  // The tree that lands is the tree that was gated (I6), and nobody is blamed for a change that did not land.
  if (result.parent_tree !== state.tree) return order(firstFailure ? "alone" : "stacked");
  if (result.rerun && !firstFailure) return order("alone");

  const findings = [...applyAnswers(result.findings, questions?.answers), ...warnIfFlaky(firstFailure, result)];
  if (askReviewer(decision, task, findings)) return;

  const verdict = buildVerdict("post_execution", findings, result.notes);
  const lands = verdict.status === "approved" && result.tree !== state.tree;
  const { commit, title } = task.spec;
  decision.emitForTask(task, "report.validated", {
    ...verdict,
    evidence: [...(firstFailure?.evidence ?? []), ...result.evidence],
    patch: result.patch,
    landing: lands
      ? {
          tree: requireDefined(result.tree, "the gated tree"),
          parent: state.head,
          author: state.started.author,
          message: commit ?? title,
        }
      : undefined,
  });
}

export function warnIfFlaky(first: Inspection | undefined, second: Inspection): Finding[] {
  if (!first || second.rerun || second.findings.some(({ rule }) => rule === "timeout")) return [];
  const message = `The gate failed, then passed on the same tree when it ran alone. ${PORT_CURES}`;
  return [
    warn("flaky", message, { expected: "the same result twice", actual: selectObjections(first.findings)[0]?.actual }),
  ];
}

/**
 * A failure wastes every gate that ran on top of it. So while more than one gate in ten fails, only a quarter of the
 * tasks are gated at once, unless the user has chosen a number.
 */
function chooseGateLimit({ settings, queue: { done, reruns } }: RunState): number {
  const failsOften = reruns / (done + reruns) > 0.1;
  return settings.gate_concurrency ?? (failsOften ? Math.ceil(settings.concurrency / 4) : Infinity);
}

/**
 * Orders a gate for each candidate, unless it has one on top of exactly those tasks ahead of it that may still land.
 * None is ordered behind a failure that is yet to run alone, because that run would stop it.
 */
function stackGates(decision: Decision): void {
  const ahead: string[] = [];
  let free = chooseGateLimit(decision.state);
  for (const id of decision.state.queue.tasks) {
    let task = getTask(decision.state, id);
    const stack = getAttempt(task).gate?.ahead;
    if (
      task.phase === "validating" &&
      (stack?.length !== ahead.length || stack.some((one, index) => one !== ahead[index]))
    ) {
      if (free <= 0) return;
      task = decision.emitForTask(task, "gate.ordered", { next: "stacked", ahead: [...ahead] });
    }
    const { gate, questions, firstFailure } = getAttempt(task);
    if (!gate?.result) free--;
    else if (task.phase === "validating" && gate.result.rerun && !firstFailure) return;
    const objections = selectObjections(applyAnswers(gate?.result?.findings ?? [], questions?.answers));
    if (task.phase === "landing" || objections.length === 0) ahead.push(id);
  }
}
