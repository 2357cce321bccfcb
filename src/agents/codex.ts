import { defineAgent } from "./spec.js";

/** Codex CLI. */
export const codexAgent = defineAgent({
  name: "codex",
  needsCommand: false,
  auditsCalls: true,
  reports: ["tokens"],
  npmPackage: "@openai/codex",
  login: {
    paths: (env, home) => [env.CODEX_HOME ?? `${home}/.codex`],
    file: "auth.json",
    command: "codex login",
    keyVariables: ["CODEX_API_KEY", "OPENAI_API_KEY"],
    keySettings: ["model_provider"],
    secretFiles: [".codex/auth.json"],
  },
  settings: {
    personalFiles: (env, home) =>
      ["config.toml", "rules/*.rules"].map((name) => `${env.CODEX_HOME ?? `${home}/.codex`}/${name}`),
    repositoryFiles: [".codex/config.toml", ".codex/rules/*.rules"],
    restrictingKeys: ["rule.forbidden", "rule.prompt", "developer_instructions", "shell_environment_policy.exclude"],
    personalKeys: `cli_auth_credentials_store forced_login_method forced_chatgpt_workspace_id openai_base_url
      chatgpt_base_url model model_provider model_providers model_reasoning_effort model_verbosity service_tier
      personality`.split(/\s+/),
  },
  instructions: { inRepository: ["AGENTS.override.md"] },
  readsWithCommands: true,
});
