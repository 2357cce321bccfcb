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
});
