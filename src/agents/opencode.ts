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
  settings: {
    personalFiles: (env, home) => [
      ...["json", "jsonc"].map((ending) => `${env.XDG_CONFIG_HOME ?? `${home}/.config`}/opencode/opencode.${ending}`),
      ...(env.OPENCODE_CONFIG ? [env.OPENCODE_CONFIG] : []),
    ],
    repositoryFiles: ["opencode.json", "opencode.jsonc", ".opencode/opencode.json", ".opencode/opencode.jsonc"],
    restrictingKeys: ["permission", "agent.build.permission", "tools", "instructions"],
    personalKeys: "all",
    instructionsKey: "instructions",
  },
});
