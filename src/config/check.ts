import { BUILT_IN_AGENTS, HARNESSES, findAgentSpec } from "../agents/index.js";
import { suggest } from "../base/text/suggest.js";
import { checkDocument } from "../documents/check.js";
import { type Document, type Path, createProblem } from "../documents/document.js";
import type { Problem } from "../documents/problems.js";
import { describeSpacedModel, findSpacedModels, listKnownAgents, resolveModelIds } from "./agents.js";
import { type Config, configSchema } from "./schema.js";

/** Reads a config. What it returns is usable only if there are no problems. */
export function checkConfig(document: Document): { config: Config; problems: Problem[] } {
  const { value: config = {}, problems } = checkDocument({ ...document, value: document.value ?? {} }, configSchema);
  if (problems.some(({ field }) => field === "agents")) return { config, problems };
  const addProblem = (path: Path, message: string): number => problems.push(createProblem(document, path, message));

  for (const [name, { harness, command = [], accounts = [], model }] of Object.entries(config.agents ?? {})) {
    const path = ["agents", name];
    if (harness === undefined && !BUILT_IN_AGENTS.some((builtIn) => builtIn === name)) {
      const general = HARNESSES.filter((one) => !BUILT_IN_AGENTS.includes(one));
      addProblem(
        path,
        `agent "${name}" has no harness. Add \`harness\`: ${general.join(", ")}, or one of ${BUILT_IN_AGENTS.join(", ")}.`,
      );
    }
    if (findAgentSpec(harness)?.needsCommand && !command[0]) {
      addProblem(path, `agent "${name}" has no command. Add one as a list of words, such as [node, ./agent.js].`);
    }
    for (const spaced of findSpacedModels(resolveModelIds(model, config)))
      addProblem([...path, "model"], describeSpacedModel(spaced));
    if (new Set(accounts.map((account) => account.name)).size < accounts.length) {
      addProblem([...path, "accounts"], `two accounts of agent "${name}" have one name. Give each its own.`);
    }
  }
  const known = listKnownAgents(config);
  for (const role of ["reviewer", "challenger"] as const) {
    const name = config[role];
    if (name === undefined || known.includes(name)) continue;
    addProblem([role], `no agent is called "${name}". ${suggest(name, known)} Or define it under \`agents\`.`);
  }
  for (const [path, holder] of [[["agent"], config] as const, [["defaults", "agent"], config.defaults] as const]) {
    if (holder?.agent === undefined || known.includes(holder.agent)) continue;
    addProblem(
      path,
      `no agent is called "${holder.agent}". ${suggest(holder.agent, known)} Or define it under \`agents\`.`,
    );
    // A known agent is substituted, so that the plan's tasks do not report the same problem again.
    holder.agent = known[0];
  }
  return { config, problems };
}
