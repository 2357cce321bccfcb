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
    secretFiles: [".codex/auth.json"],
  },
});
