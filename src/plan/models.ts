// Which agent and which model take each attempt of a task.
import type { Config } from "../config/schema.js";
import { type Path, problemAt } from "../documents/document.js";
import type { Problem } from "../documents/problems.js";
import { suggest } from "../text/suggest.js";
import { knownAgents } from "./agents.js";
import type { ReadPlan } from "./read.js";
import type { Models, Rung, Task } from "./task.js";

/** The tier whose model does each phase. */
export const TIERS = { propose: "plan", review: "plan", execute: "exec", evidence: "exec", answer: "read" } as const;

export function modelIds(models: Models | undefined, { aliases = {} }: Config): Models | undefined {
  const entries = Object.entries(models ?? {}).map(([tier, name]) => [
    tier,
    Object.hasOwn(aliases, name) ? aliases[name] : name,
  ]);
  return entries.length > 0 ? (Object.fromEntries(entries) as Models) : undefined;
}

/** Turns aliases into ids and fills in every rung. A model belongs to its agent, so it never follows to another. */
export function staffed(task: Pick<Task, "agent" | "model" | "ladder">, config: Config): typeof task {
  const step = (below: Rung, { agent = below.agent, model }: Rung): Rung => ({
    agent,
    model: { ...(agent === below.agent ? below.model : config.agents?.[agent ?? ""]?.model), ...model },
  });
  const withIds = ({ agent, model }: Rung): Rung => ({ agent, model: modelIds(model, config) });
  const first = step({}, task);
  let below = first;
  const ladder = task.ladder?.map((rung) => withIds((below = step(below, rung))));
  return { ...withIds(first), ...(ladder && { ladder }) };
}

/** Who takes an attempt. The top rung takes all that are left. */
export function rungFor({ agent, model, ladder = [] }: Task, attempt: number): Rung {
  return ladder[Math.min(attempt - 1, ladder.length) - 1] ?? { agent, model };
}

export function spacedModels(models: Models | undefined): string[] {
  return [...new Set(Object.values(models ?? {}))].filter((name) => /\s/.test(name));
}

export function spacedModelMessage(name: string): string {
  return `the model "${name}" has a space in it, and an id is never guessed. Write the id that the agent's program takes, or map this name to it under \`aliases\` in the config.`;
}

export function modelProblems(tasks: readonly Task[], read: ReadPlan, config: Config): Problem[] {
  const known = knownAgents(config);
  // By message, so that a fault in `defaults` is told once.
  const problems = new Map<string, Problem>();
  for (const [index, task] of tasks.entries()) {
    const fault = (field: "model" | "ladder", message: string, severity: Problem["severity"] = "error"): void => {
      const path: Path = read.plan.tasks[index]?.[field] === undefined ? ["defaults", field] : ["tasks", index, field];
      if (!problems.has(message)) problems.set(message, { ...problemAt(read.document, path, message), severity });
    };
    for (const name of spacedModels(task.model)) fault("model", spacedModelMessage(name));
    const { ladder = [], attempts } = task;
    for (const { agent, model } of ladder) {
      for (const name of spacedModels(model)) fault("ladder", spacedModelMessage(name));
      if (agent === undefined || agent === task.agent) continue;
      if (!known.includes(agent)) {
        fault("ladder", `no agent is called "${agent}". ${suggest(agent, known)} For a model, write { model: ID }.`);
      } else if (config.agents?.[agent]?.harness === "text" && task.mode !== "direct") {
        fault("ladder", `the ladder's agent "${agent}" cannot propose: its harness is text. Set \`mode: direct\`.`);
      }
    }
    if (ladder.length >= attempts) {
      fault("ladder", `the ladder's top is never reached. Raise \`attempts\` to ${ladder.length + 1}.`, "warning");
    }
  }
  return [...problems.values()];
}
