import { present } from "../../../src/base/errors.js";
import { overlap } from "../../../src/base/paths/overlap.js";
import { findLadderStep } from "../../../src/plan/models.js";
import { spentBudget } from "../../../src/state/budget.js";
import { type RunState, type TaskState, attemptOf, taskOf } from "../../../src/state/state.js";
import { rowAt } from "../../../src/state/table.js";
import { isClosed } from "./criteria.js";
import type { Decision } from "./decision.js";
import { isReviewed } from "./reviews.js";

function collide({ spec: one }: TaskState, { spec: other }: TaskState): boolean {
  return one.files !== undefined && other.files !== undefined && overlap(one.files, other.files);
}

/** Work that a fork carried over is queued in the order in which it landed, as far as the tasks' needs allow. */
function mustFollow(state: RunState, { supplied }: TaskState): boolean {
  const before = supplied?.after === undefined ? undefined : taskOf(state, supplied.after);
  if (before?.phase !== "pending" || before.supplied?.origin !== "fork") return false;
  return state.active.length > 0 || state.ready.includes(before.position);
}

function start(decision: Decision, task: TaskState, slot: number): void {
  const { state } = decision;
  const { spec, supplied, clearance } = task;
  if (task.phase === "cleared" && clearance)
    return void decision.about(task, "task.resumed", { next: clearance.next, slot });
  const attempt = task.used + 1;
  const reviewed = supplied?.change && supplied.origin !== "fork" && isReviewed(state);
  const way = supplied
    ? ({ next: reviewed ? "review" : "validate" } as const)
    : ({ next: spec.mode === "direct" ? "execute" : "propose", agent: findLadderStep(spec, attempt).agent } as const);
  decision.emit({ type: "task.dispatched", task: task.id, attempt, data: { ...way, base: state.head, slot } });
}

/** Starts ready tasks in plan order while there are free slots. A task holds its slot until it has landed. */
export function dispatchReady(decision: Decision): void {
  if (decision.state.phase !== "running" || spentBudget(decision.state)) return;
  if (isClosed(decision.state) || decision.state.criteria.due.length > 0) return;
  const active = decision.state.active.map((id) => taskOf(decision.state, id));
  for (const position of decision.state.ready) {
    const { state } = decision;
    if (active.length >= state.settings.concurrency) return;
    const task = present(rowAt(state.tasks, position), "a ready task");
    if (active.some((other) => collide(task, other)) || mustFollow(state, task)) continue;

    let slot = 0;
    while (active.some((other) => attemptOf(other).slot === slot)) slot++;
    start(decision, task, slot);
    active.push(taskOf(decision.state, task.id));
  }
}
