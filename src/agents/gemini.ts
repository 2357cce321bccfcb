import { defineAgent } from "./spec.js";

/** Gemini CLI. */
export const geminiAgent = defineAgent({
  name: "gemini",
  needsCommand: false,
  auditsCalls: true,
  reports: ["tokens"],
  npmPackage: "@google/gemini-cli",
  login: {
    paths: (env, home) => [`${env.GEMINI_CLI_HOME ?? home}/.gemini`],
    file: "oauth_creds.json",
    command: "gemini",
    keyVariables: ["GEMINI_API_KEY", "GOOGLE_API_KEY"],
    secretFiles: [".gemini/oauth_creds.json"],
  },
  settings: {
    personalFiles: (env, home) =>
      ["settings.json", "policies/*.toml"].map((name) => `${env.GEMINI_CLI_HOME ?? home}/.gemini/${name}`),
    repositoryFiles: [".gemini/settings.json", ".gemini/policies/*.toml"],
    // The hook judges every call, so a rule that allows one is only an exception to a rule that denies it.
    restrictingKeys: ["rule.deny", "rule.ask_user", "rule.allow", "tools.exclude", "tools.core", "context.fileName"],
    personalKeys: ["security.auth", "model.name", "general.maxAttempts", "context.fileFiltering"],
  },
  instructions: { atHome: ["GEMINI.md"] },
});
