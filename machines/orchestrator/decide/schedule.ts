import { requireDefined } from "../../../src/base/errors.js";
import { findLadderStep } from "../../../src/plan/models.js";
import { blocksEveryTask, findStartBlocker } from "../../../src/state/start-blockers.js";
import { type TaskState, findFreeSlot, getTask } from "../../../src/state/state.js";
import { getRowAt } from "../../../src/state/table.js";
import { findNextInTurn } from "../../../src/state/turns.js";
import type { Decision } from "./decision.js";
import { isReviewed } from "./reviews.js";

function start(decision: Decision, task: TaskState, slot: number): void {
  const { state } = decision;
  const { spec, supplied, clearance } = task;
  if (task.phase === "cleared" && clearance)
    return void decision.emitForTask(task, "task.resumed", { next: clearance.next, slot });
  const attempt = task.used + 1;
  const reviewed = supplied?.change && supplied.origin !== "fork" && isReviewed(state);
  const way = supplied
    ? ({ next: reviewed ? "review" : "validate" } as const)
    : ({ next: spec.mode === "direct" ? "execute" : "propose", agent: findLadderStep(spec, attempt).agent } as const);
  const held = way.next === "execute" && spec.human_gate ? { held: true as const } : {};
  const data = { ...way, ...held, base: state.head, slot, ...(task.conflicts > 0 && { turn: true as const }) };
  decision.emit({ type: "task.dispatched", task: task.id, attempt, data });
}

/**
 * Starts ready tasks in plan order while there are free slots, but a task that has clashed first. A task holds its slot
 * until it has landed.
 */
export function dispatchReady(decision: Decision): void {
  const { active, ready } = decision.state;
  // A refusal may be a clash, which is known once the attempt has ended.
  if (active.some((id) => getTask(decision.state, id).phase === "refused")) return;
  const next = findNextInTurn(decision.state);
  for (const position of next ? [next.position] : ready) {
    const { state } = decision;
    const task = requireDefined(getRowAt(state.tasks, position), "a ready task");
    // A ready task's needs are done, so they are not checked again at each event.
    const blocker = findStartBlocker(state, task, []);
    if (!blocker) start(decision, task, findFreeSlot(state));
    else if (blocksEveryTask(blocker)) return;
  }
}
