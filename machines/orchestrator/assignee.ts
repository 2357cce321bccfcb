// Finds which agent does a task's current phase, and with which model.
import type { DataOf } from "../../src/events/schema.js";
import { findAgent } from "../../src/model/settings.js";
import { type LadderStep, TIERS } from "../../src/model/task.js";
import { findLadderStep } from "../../src/plan/models.js";
import { type RunState, type TaskState, getAttempt } from "../../src/state/state.js";

export function findAssignee({ settings }: RunState, task: TaskState): LadderStep {
  const { agent } = getAttempt(task);
  const other =
    task.phase === "reviewing" ? settings.reviewer : task.phase === "challenging" ? settings.challenger : undefined;
  if (other !== undefined && other !== agent) return { agent: other, model: findAgent(settings, other)?.model };
  // An attempt keeps its agent when the config is read again, and cannot use another agent's model.
  const step = findLadderStep(task.spec, task.attempts);
  return { agent, model: step.agent === agent ? step.model : findAgent(settings, agent ?? "")?.model };
}

/**
 * Returns the agent and model that a phase's usage counts for: the model that the program reported, or else the one requested.
 */
export function findUsageOwner(
  state: RunState,
  task: TaskState,
  phase: keyof typeof TIERS,
  served: string | undefined,
): Pick<DataOf<"usage.recorded">, "agent" | "model" | "model_source"> {
  const { agent, model } = findAssignee(state, task);
  if (served !== undefined) return { agent, model: served, model_source: "served" };
  const requested = model?.[TIERS[phase]];
  return requested === undefined ? { agent } : { agent, model: requested, model_source: "requested" };
}
