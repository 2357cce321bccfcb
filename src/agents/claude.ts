import { defineAgent } from "./spec.js";

/** Claude Code. */
export const claudeAgent = defineAgent({
  name: "claude",
  needsCommand: false,
  auditsCalls: true,
  reports: ["usd", "tokens"],
  npmPackage: "@anthropic-ai/claude-code",
  login: {
    paths: (env, home) =>
      env.CLAUDE_CONFIG_DIR ? [env.CLAUDE_CONFIG_DIR] : [`${home}/.claude`, `${home}/.claude.json`],
    file: ".credentials.json",
    command: "claude",
    keyVariables: [
      "ANTHROPIC_API_KEY",
      "ANTHROPIC_AUTH_TOKEN",
      "CLAUDE_CODE_OAUTH_TOKEN",
      "CLAUDE_CODE_USE_BEDROCK",
      "CLAUDE_CODE_USE_VERTEX",
    ],
    secretFiles: [".claude.json", ".claude/.credentials.json"],
  },
  instructionFile: "CLAUDE.md",
  ownFolder: ".claude",
});
