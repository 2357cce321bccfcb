// What a config says about agents and their models.
import { BUILT_IN_AGENTS } from "../agents/index.js";
import type { Models } from "../model/task.js";
import type { Config } from "./schema.js";

export function listKnownAgents(config: Config): string[] {
  return [...new Set([...Object.keys(config.agents ?? {}), ...BUILT_IN_AGENTS])];
}

/** The name of an agent's harness. A built-in agent's harness has the agent's own name. */
export function findHarnessName(config: Config, agent: string | undefined): string | undefined {
  return config.agents?.[agent ?? ""]?.harness ?? BUILT_IN_AGENTS.find((name) => name === agent);
}

/** The `env` of every agent and account, in a config or in settings. */
export function listEnvironments({ agents = {} }: Pick<Config, "agents">): Record<string, string>[] {
  return Object.values(agents).flatMap(({ env = {}, accounts = [] }) => [env, ...accounts.map((one) => one.env ?? {})]);
}

export function resolveModelIds(models: Models | undefined, { aliases = {} }: Config): Models | undefined {
  const entries = Object.entries(models ?? {}).map(([tier, name]) => [
    tier,
    Object.hasOwn(aliases, name) ? aliases[name] : name,
  ]);
  return entries.length > 0 ? (Object.fromEntries(entries) as Models) : undefined;
}

export function findSpacedModels(models: Models | undefined): string[] {
  return [...new Set(Object.values(models ?? {}))].filter((name) => /\s/.test(name));
}

export function describeSpacedModel(name: string): string {
  return `the model "${name}" has a space in it, and an id is never guessed. Write the id that the agent's program takes, or map this name to it under \`aliases\` in the config.`;
}
