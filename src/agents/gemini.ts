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
});
