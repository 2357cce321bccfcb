import { PROVIDER_KEYS, defineAgent } from "./spec.js";

/** OpenCode. */
export const opencodeAgent = defineAgent({
  name: "opencode",
  needsCommand: false,
  auditsCalls: true,
  reports: ["usd", "tokens"],
  npmPackage: "opencode-ai",
  login: {
    paths: (env, home) => [
      `${env.XDG_DATA_HOME ?? `${home}/.local/share`}/opencode`,
      `${env.XDG_STATE_HOME ?? `${home}/.local/state`}/opencode`,
      `${env.XDG_CONFIG_HOME ?? `${home}/.config`}/opencode`,
    ],
    file: "auth.json",
    command: "opencode auth login",
    keyVariables: PROVIDER_KEYS,
    secretFiles: [".local/share/opencode/auth.json"],
  },
});
