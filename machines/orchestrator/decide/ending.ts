// Once no task can make progress, the run waits for a person, or it validates the head, repairs it and finishes.
import { escapePattern } from "../../../src/base/paths/globs.js";
import { listSome } from "../../../src/base/text/clip.js";
import type { Task } from "../../../src/model/task.js";
import { type RunState, type TaskState, listLandedTasks, listTasks } from "../../../src/state/state.js";
import { listFinalHiddenGates } from "../hidden-gates.js";
import { checkCriteria, isClosed } from "./criteria.js";
import type { Decision } from "./decision.js";

export function endRunIfIdle(decision: Decision): void {
  const { state } = decision;
  const closed = isClosed(state);
  const outstanding = state.active.length + state.keeping.length + state.criteria.due.length;
  if (state.phase !== "running" || outstanding > 0 || (state.ready.length > 0 && !closed)) return;
  if (state.cancelled) return decision.emit({ type: "run.finished", data: { status: "cancelled" } });
  const tasks = listTasks(state).filter(({ spec }) => spec.omitted === undefined);

  const waiting = tasks.filter(({ phase }) => phase === "waiting").map(({ id }) => id);
  if (waiting.length > 0 && !closed) {
    const reason = `A person must decide on ${listSome(waiting)}.`;
    return decision.emit({ type: "run.waiting", data: { reason, for_tasks: true } });
  }
  if (checkCriteria(decision, true)) return;
  if (state.validation.status === "pending") {
    const gates = listLandedTasks(state).map(({ spec }) => spec.gate);
    const commands = state.plan.validation ?? [...new Set(gates)];
    return decision.emit({ type: "validation.started", data: { commands, head: state.head } });
  }
  const repair =
    !closed && state.validation.status === "failed" && state.repair === undefined && buildRepairTask(state, tasks);
  if (repair) return decision.emit({ type: "repair.added", data: { task: repair } });

  const whole =
    !closed &&
    state.validation.status === "passed" &&
    tasks.every(({ phase, id }) => phase === "done" || id === state.repair);
  decision.emit({ type: "run.finished", data: { status: whole ? "done" : "gaps" } });
}

/** Each command gets a subshell, so that one command's `cd` or `exit 0` does not reach the next. */
function joinCommands(commands: readonly string[]): string {
  return commands.map((command) => (commands.length > 1 ? `(\n${command}\n)` : command)).join("\n");
}

function buildRepairTask(state: RunState, tasks: readonly TaskState[]): Task | undefined {
  const paths = [...new Set(tasks.flatMap((task) => task.paths))];
  if (state.plan.repair === undefined || paths.length === 0) return undefined;
  let id = "repair";
  for (let number = 2; state.tasks.positions.has(id); number++) id = `repair-${number}`;
  return {
    id,
    title: "Repair the final validation",
    objective:
      "The plan's tasks passed their gates one by one, but together they fail the final validation. " +
      "Find the cause and mend it, without undoing what any task was meant to do. `git log` shows the tasks' commits.",
    needs: [],
    files: paths.map(escapePattern),
    acceptance: ["Every command of the final validation passes."],
    gate: joinCommands(state.validation.commands),
    hidden_gate: joinCommands(listFinalHiddenGates(state)) || undefined,
    items: [],
    ...state.plan.repair,
  };
}
