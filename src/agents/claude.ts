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
      "CLAUDE_CODE_USE_FOUNDRY",
    ],
    keySettings: ["apiKeyHelper"],
    secretFiles: [".claude.json", ".claude/.credentials.json"],
  },
  settings: {
    personalFiles: (env, home) => [`${env.CLAUDE_CONFIG_DIR ?? `${home}/.claude`}/settings.json`],
    repositoryFiles: [".claude/settings.json"],
    localFiles: [".claude/settings.local.json"],
    restrictingKeys: ["permissions.deny", "permissions.ask", "language"],
    personalKeys: `apiKeyHelper awsAuthRefresh awsCredentialExport gcpAuthRefresh env model
      modelOverrides availableModels effortLevel alwaysThinkingEnabled`.split(/\s+/),
  },
  instructions: { atHome: ["CLAUDE.md", "rules"], local: ["CLAUDE.local.md"] },
  instructionFile: "CLAUDE.md",
  ownFolder: ".claude",
});
