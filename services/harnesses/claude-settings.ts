// Passes on to Claude Code those of the team's and the user's settings that hold. It loads no settings file itself.
import path from "node:path";
import type { Cloud } from "../../src/agents/spec.js";
import { isRecord } from "../../src/documents/document.js";
import type { Session } from "./harness.js";
import { collectTexts, mergeSettings } from "./settings-files.js";

const CLOUD_SWITCHES: Record<string, Cloud> = {
  CLAUDE_CODE_USE_BEDROCK: "aws",
  CLAUDE_CODE_USE_VERTEX: "google",
  CLAUDE_CODE_USE_FOUNDRY: "azure",
};

/** In a rule, `/path` starts at the user's own folder or at the repository's root, and `//path` at the machine's. */
function listDenyRules({ settings, cwd }: Session): string[] {
  const rules = settings.flatMap((file) => {
    const root = (file.atHome ? path.dirname(file.file) : cwd).replace(/[\\*?[\]]/g, "\\$&");
    return collectTexts([file], "permissions.deny").map((rule) =>
      rule.replace(/^(Read|Edit|Write|Glob|Grep)\(\/(?!\/)/, (_, tool: string) => `${tool}(/${root}/`),
    );
  });
  return [...new Set(rules)];
}

/** Gives the session the user's variables and cloud, and returns the value of `--settings`. Each of `tools` must ask. */
export function applySettings(session: Session, tools: readonly string[]): string {
  for (const { honoured } of session.settings.toReversed()) {
    const entries = Object.entries(isRecord(honoured.env) ? honoured.env : {});
    session.addVariables(Object.fromEntries(entries.map(([name, value]) => [name, String(value)])));
  }
  const isOn = (name: string): boolean => /^(1|true|yes|on)$/i.test(session.env[name] ?? "");
  session.useClouds(Object.entries(CLOUD_SWITCHES).flatMap(([name, cloud]) => (isOn(name) ? cloud : [])));
  const permissions = { ask: tools, deny: listDenyRules(session) };
  return JSON.stringify({
    ...mergeSettings(session.settings),
    env: undefined,
    "permissions.deny": undefined,
    permissions,
  });
}
