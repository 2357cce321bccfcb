// Which agent and which model take each attempt of a task.
import { auditsCalls } from "../agents/index.js";
import { suggest } from "../base/text/suggest.js";
import {
  describeSpacedModel,
  findHarnessName,
  findSpacedModels,
  listKnownAgents,
  resolveModelIds,
} from "../config/agents.js";
import type { Config } from "../config/schema.js";
import { type Path, createProblem } from "../documents/document.js";
import type { Problem } from "../documents/problems.js";
import type { LadderStep, Task } from "../model/task.js";
import type { ReadPlan } from "./read.js";

/** Turns aliases into ids and fills in each step of the ladder. A model is never carried over to another agent. */
export function resolveAssignees(task: Pick<Task, "agent" | "model" | "ladder">, config: Config): typeof task {
  const step = (below: LadderStep, { agent = below.agent, model }: LadderStep): LadderStep => ({
    agent,
    model: { ...(agent === below.agent ? below.model : config.agents?.[agent ?? ""]?.model), ...model },
  });
  const withIds = ({ agent, model }: LadderStep): LadderStep => ({ agent, model: resolveModelIds(model, config) });
  const first = step({}, task);
  let below = first;
  const ladder = task.ladder?.map((ladderStep) => withIds((below = step(below, ladderStep))));
  return { ...withIds(first), ...(ladder && { ladder }) };
}

/** Finds the agent and model for an attempt. The ladder's last step takes all remaining attempts. */
export function findLadderStep({ agent, model, ladder = [] }: Task, attempt: number): LadderStep {
  return ladder[Math.min(attempt - 1, ladder.length) - 1] ?? { agent, model };
}

export function checkModels(tasks: readonly Task[], read: ReadPlan, config: Config): Problem[] {
  const known = listKnownAgents(config);
  // Problems are keyed by their message, so that a fault in `defaults` is reported once.
  const problems = new Map<string, Problem>();
  for (const [index, task] of tasks.entries()) {
    const fault = (field: "model" | "ladder", message: string, severity: Problem["severity"] = "error"): void => {
      const path: Path = read.plan.tasks[index]?.[field] === undefined ? ["defaults", field] : ["tasks", index, field];
      if (!problems.has(message)) problems.set(message, { ...createProblem(read.document, path, message), severity });
    };
    for (const name of findSpacedModels(task.model)) fault("model", describeSpacedModel(name));
    const { ladder = [], attempts } = task;
    for (const { agent, model } of ladder) {
      for (const name of findSpacedModels(model)) fault("ladder", describeSpacedModel(name));
      if (agent === undefined || agent === task.agent) continue;
      const harness = findHarnessName(config, agent);
      if (!known.includes(agent)) {
        fault("ladder", `no agent is called "${agent}". ${suggest(agent, known)} For a model, write { model: ID }.`);
      } else if (!auditsCalls(harness) && task.mode !== "direct") {
        fault(
          "ladder",
          `the ladder's agent "${agent}" cannot propose: its harness is ${harness}. Set \`mode: direct\`.`,
        );
      }
    }
    if (ladder.length >= attempts) {
      fault("ladder", `the ladder's top is never reached. Raise \`attempts\` to ${ladder.length + 1}.`, "warning");
    }
  }
  return [...problems.values()];
}
