// Passes on to Claude Code those of the team's and the user's settings that hold. It loads no settings file itself.
import path from "node:path";
import * as z from "zod";
import type { Cloud } from "../../src/agents/spec.js";
import { isRecord } from "../../src/documents/document.js";
import { needsPerson } from "./asking-rules.js";
import type { Session } from "./harness.js";
import { collectTexts, mergeSettings } from "./settings-files.js";

const CLOUD_SWITCHES: Record<string, Cloud> = {
  CLAUDE_CODE_USE_BEDROCK: "aws",
  CLAUDE_CODE_USE_VERTEX: "google",
  CLAUDE_CODE_USE_FOUNDRY: "azure",
};

const orNothing = <T>(schema: z.ZodType<T>): z.ZodType<T | undefined> => schema.optional().catch(undefined);
const text = orNothing(z.string());

/**
 * One value of a wrong type makes the program ignore all of `--settings`, and so read files without asking. Only values
 * that are sure to be valid are therefore passed that way.
 */
const passedSchema = z.object({
  ...{ apiKeyHelper: text, awsAuthRefresh: text, awsCredentialExport: text, gcpAuthRefresh: text },
  ...{ model: text, language: text, alwaysThinkingEnabled: orNothing(z.boolean()) },
  modelOverrides: orNothing(z.record(z.string(), z.string())),
  availableModels: orNothing(z.array(z.string())),
});

/** In a rule, `/path` starts at the user's own folder or at the repository's root, and `//path` at the machine's. */
function listDenyRules({ settings, cwd, brief }: Session): string[] {
  const rules = settings.flatMap((file) => {
    const root = (file.atHome ? path.dirname(file.file) : cwd).replace(/[\\*?[\]]/g, "\\$&");
    const asking = collectTexts([file], "permissions.ask").filter((rule) =>
      needsPerson(brief, /\((.*)\)$/s.exec(rule)?.[1] ?? ""),
    );
    return [...collectTexts([file], "permissions.deny"), ...asking].map((rule) =>
      rule.replace(/^(Read|Edit|Write|Glob|Grep)\(\/(?!\/)/, (_, tool: string) => `${tool}(/${root}/`),
    );
  });
  return [...new Set(rules)];
}

/** Gives the session the user's variables and cloud, and returns the value of `--settings`. Each of `tools` must ask. */
export function applySettings(session: Session, tools: readonly string[]): string {
  const kept = mergeSettings(session.settings);
  const variables = session.settings.flatMap(({ honoured: { env } }) => Object.entries(isRecord(env) ? env : {}));
  if (typeof kept.effortLevel === "string") variables.unshift(["CLAUDE_CODE_EFFORT_LEVEL", kept.effortLevel]);
  // A PATH there is for the program's commands, and not for finding the program.
  const { PATH, ...others } = Object.fromEntries(variables.map(([name, value]) => [name, String(value)]));
  session.addVariables(others);
  const isOn = (name: string): boolean => /^(1|true|yes|on)$/i.test(session.env[name] ?? "");
  session.useClouds(Object.entries(CLOUD_SWITCHES).flatMap(([name, cloud]) => (isOn(name) ? cloud : [])));
  const permissions = { ask: tools, deny: listDenyRules(session) };
  return JSON.stringify({ ...passedSchema.parse(kept), env: { PATH }, permissions });
}
