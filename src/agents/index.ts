// The kinds of agent that countersign can drive. Other code asks this list and never compares an agent's name.
import { acpAgent } from "./acp.js";
import { claudeAgent } from "./claude.js";
import { codexAgent } from "./codex.js";
import { geminiAgent } from "./gemini.js";
import { jsonlAgent } from "./jsonl.js";
import { opencodeAgent } from "./opencode.js";
import { piAgent } from "./pi.js";
import type { AgentSpec } from "./spec.js";
import { textAgent } from "./text.js";

/** Each needs a loader in services/harnesses/registry.ts. `init` prefers the first whose program is installed. */
export const AGENTS = [jsonlAgent, textAgent, acpAgent, claudeAgent, codexAgent, geminiAgent, opencodeAgent, piAgent];

export type HarnessName = (typeof AGENTS)[number]["name"];

export const HARNESSES = AGENTS.map(({ name }) => name) as [HarnessName, ...HarnessName[]];

/** The agents that a plan can name without an entry in the config. */
export const BUILT_IN_AGENTS = AGENTS.filter(({ needsCommand }) => !needsCommand).map(({ name }) => name);

/** The folders, in a repository or at home, where agent programs keep instructions and skills. */
export const AGENT_FOLDERS = AGENTS.flatMap(({ ownFolder }) => ownFolder ?? []);

/** The names of the instruction files that every agent's brief includes. */
export const INSTRUCTION_FILES = ["AGENTS.md", ...AGENTS.flatMap(({ instructionFile }) => instructionFile ?? [])];

export function findAgentSpec(harness: string | undefined): AgentSpec | undefined {
  return AGENTS.find(({ name }) => name === harness);
}

/** Whether an agent with this harness has its calls audited. An unknown harness is reported where the config is checked. */
export function auditsCalls(harness: string | undefined): boolean {
  return findAgentSpec(harness)?.auditsCalls ?? true;
}
