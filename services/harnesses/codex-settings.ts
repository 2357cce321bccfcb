// The settings that Codex is started with. It loads neither the user's config nor the repository's, so those of their
// settings that hold are passed on its command line.
import { stringify } from "smol-toml";
import { isRecord } from "../../src/documents/document.js";
import { redirectPackageCaches } from "../sandbox/caches.js";
import { type Session, getsAllTools } from "./harness.js";
import { collectTexts, mergeSettings } from "./settings-files.js";

const FIXED = {
  approval_policy: "never",
  web_search: "disabled",
  allow_login_shell: false,
  "agents.enabled": false,
  "analytics.enabled": false,
  "sandbox_workspace_write.network_access": true,
  // The brief has the repository's instructions, and the task's own skills.
  project_doc_max_bytes: 0,
  "skills.include_instructions": false,
};

const HIDDEN_VARIABLES = "shell_environment_policy.exclude";

/** Writes a value as TOML on one line. */
function formatValue(value: unknown): string {
  if (Array.isArray(value)) return `[${value.map(formatValue).join()}]`;
  if (!isRecord(value)) return stringify({ value }).replace("value = ", "").trim();
  const fields = Object.entries(value).filter(([, held]) => held !== undefined);
  return `{${fields.map(([key, held]) => `${JSON.stringify(key)}=${formatValue(held)}`).join()}}`;
}

export function formatSettings(settings: Record<string, unknown>): string[] {
  return Object.entries(settings).flatMap(([key, value]) =>
    value === undefined ? [] : ["-c", `${key}=${formatValue(value)}`],
  );
}

/** Anyone on the machine can read a command line, so a provider's token is passed in a variable. */
function moveTokensToVariables(session: Session, providers: unknown): Record<string, unknown> | undefined {
  if (!isRecord(providers)) return undefined;
  const entries = Object.entries(providers).map(([name, provider], index): [string, unknown] => {
    if (!isRecord(provider) || typeof provider.experimental_bearer_token !== "string") return [name, provider];
    const env_key = `CODEX_PROVIDER_${index}_TOKEN`;
    session.addVariables({ [env_key]: provider.experimental_bearer_token });
    return [name, { ...provider, experimental_bearer_token: undefined, env_key }];
  });
  return Object.fromEntries(entries);
}

export function chooseSettings(session: Session): Record<string, unknown> {
  const kept = mergeSettings(session.settings);
  const hidden = [
    "CODEX_API_KEY",
    "OPENAI_API_KEY",
    "CODEX_PROVIDER_*",
    ...collectTexts(session.settings, HIDDEN_VARIABLES),
  ];
  const own = Object.entries({
    ...kept,

    model_providers: moveTokensToVariables(session, kept.model_providers),
  });
  // The rules are applied by the hook. What the agent's `command` sets comes first on the command line, but is meant to win.
  const isSetByCommand = (key: string): boolean =>
    session.agent.command.some((word) => word.startsWith(`${key}=`) || word.startsWith(`${key}.`));
  return {
    ...Object.fromEntries(own.filter(([key]) => !key.startsWith("rule.") && !isSetByCommand(key))),
    ...FIXED,
    [HIDDEN_VARIABLES]: hidden,
  };
}

/**
 * On Linux, Codex's sandbox needs bubblewrap, as ours does. Where that does not work, every command fails silently.
 * Elsewhere it lets commands write only the checkout, so package managers get caches that are made writable too.
 */
export function chooseSandbox(
  { brief, caches, tree, writable }: Session,
  platform: string = process.platform,
): { args: string[]; env?: Record<string, string> } {
  if (platform === "linux") return { args: ["-s", "danger-full-access"] };
  if (!getsAllTools(brief.phase)) return { args: ["-s", "read-only"] };
  const roots = formatSettings({ "sandbox_workspace_write.writable_roots": [caches, ...writable] });
  return { args: ["-s", "workspace-write", ...roots], env: redirectPackageCaches(caches, tree, writable) };
}
