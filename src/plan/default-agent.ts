// Chooses the agent for the tasks that name none.
import type { WrittenPlan } from "../config/plan-schema.js";
import type { Config } from "../config/schema.js";

/** Returns the agent and the reason to record, if only one agent can be meant. */
export function findOnlyAgent(
  plan: WrittenPlan,
  config: Config,
  installed: readonly string[],
): { agent: string; reason: string } | undefined {
  const named = [...new Set(plan.tasks.flatMap((task) => task.agent ?? []))];
  const configured = Object.keys(config.agents ?? {});
  const [candidates, reason] =
    named.length + configured.length === 0
      ? [installed, "the only one installed"]
      : [
          [...new Set([...configured, ...named])],
          `the only one that the ${configured.length ? "config" : "plan"} names`,
        ];
  const [agent] = candidates;
  return candidates.length === 1 && agent !== undefined ? { agent, reason } : undefined;
}
