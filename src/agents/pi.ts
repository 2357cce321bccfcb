import { PROVIDER_KEYS, defineAgent } from "./spec.js";

/** The pi coding agent. */
export const piAgent = defineAgent({
  name: "pi",
  needsCommand: false,
  auditsCalls: true,
  reports: ["usd", "tokens"],
  npmPackage: "@earendil-works/pi-coding-agent",
  login: {
    paths: (env, home) => [env.PI_CODING_AGENT_DIR ?? `${home}/.pi/agent`],
    file: "auth.json",
    command: "pi",
    keyVariables: PROVIDER_KEYS,
    secretFiles: [".pi/agent/auth.json"],
  },
  settings: {
    personalFiles: (env, home) => [`${env.PI_CODING_AGENT_DIR ?? `${home}/.pi/agent`}/settings.json`],
    repositoryFiles: [".pi/settings.json"],
    restrictingKeys: [],
    personalKeys: "all",
  },
  instructions: { atHome: ["AGENTS.md", "CLAUDE.md"], inRepository: [".pi/SYSTEM.md", ".pi/APPEND_SYSTEM.md"] },
});
