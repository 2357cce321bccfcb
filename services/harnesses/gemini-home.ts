// Gemini CLI takes hooks from a settings file alone, so each conversation gets a home of its own. That is linked to the
// user's login, and has those of the team's and the user's settings that hold.
import fs from "node:fs";
import path from "node:path";
import { parseEnv } from "node:util";
import { stringify } from "smol-toml";
import { INSTRUCTION_FILES } from "../../src/agents/index.js";
import { isRecord } from "../../src/documents/document.js";
import { readIfThere } from "../system/durable.js";
import { needsPerson } from "./asking-rules.js";
import type { Session } from "./harness.js";
import { collectSetting, collectTexts, mergeSettings } from "./settings-files.js";

const LOGIN_FILES = ["oauth_creds.json", "google_accounts.json", "gemini-credentials.json", "installation_id"];
/** The folder, and the file, in which it finds the conversation again. */
const KEPT = ["tmp", "projects.json"];
/** Settings may also name a tool by its class. */
const CLASS_NAMES: Record<string, string> = {
  ReadFileTool: "read_file",
  LSTool: "list_directory",
  GlobTool: "glob",
  GrepTool: "grep_search",
  WriteFileTool: "write_file",
  EditTool: "replace",
  ShellTool: "run_shell_command",
};

function chooseLoginType({ env, loginFolder }: Session): string | undefined {
  if (env.GOOGLE_GENAI_USE_VERTEXAI === "true") return "vertex-ai";
  if (env.GEMINI_API_KEY) return "gemini-api-key";
  return fs.existsSync(path.join(loginFolder, "oauth_creds.json")) ? "oauth-personal" : undefined;
}

/** A list in `tools.core` allows only those tools, and may allow the shell only for some commands. */
function narrowTools({ settings }: Session, tools: readonly string[]): string[] {
  const { "tools.core": listed } = mergeSettings(settings);
  if (!Array.isArray(listed)) return [...tools];
  const named = listed.map((entry) => String(entry).replace(/^\w+/, (name) => CLASS_NAMES[name] ?? name));
  return named.filter((entry) => tools.includes(entry.replace(/\(.*/s, "")));
}

/** `tools.core` allows each tool at the priority 250, so the rules are moved above that, in their order. */
function listPolicyRules({ settings, brief }: Session): object[] {
  const asking = collectSetting(settings, "rule.ask_user")
    .filter(isRecord)
    .filter(({ commandPrefix, commandRegex, argsPattern }) =>
      [commandPrefix, commandRegex, argsPattern]
        .flat()
        .some((one) => typeof one === "string" && needsPerson(brief, one)),
    );
  const denying = [...collectSetting(settings, "rule.deny"), ...asking.map((rule) => ({ ...rule, decision: "deny" }))];
  const rules = denying.length > 0 ? [...denying, ...collectSetting(settings, "rule.allow")].filter(isRecord) : [];
  const priorities = [...new Set(rules.map(({ priority }) => Number(priority)))].sort((a, b) => a - b);
  return rules.map((rule) => ({ ...rule, priority: 251 + priorities.indexOf(Number(rule.priority)) }));
}

/** It reads GEMINI.md and the files of these names by itself. Those that the brief has are left out. */
function listContextFiles({ settings }: Session): string[] {
  const names = collectTexts(settings, "context.fileName").filter((name) => /^[^/]+\.md$/i.test(name));
  return ["GEMINI.md", ...names.filter((name) => !INSTRUCTION_FILES.includes(name))];
}

/** Removes all but the conversation. The program can write its home, and must not set up its own next phase. */
function clearHome(own: string): void {
  if (fs.lstatSync(own, { throwIfNoEntry: false })?.isDirectory() === false) fs.rmSync(own);
  fs.mkdirSync(own, { recursive: true });
  for (const name of fs.readdirSync(own).filter((one) => !KEPT.includes(one))) {
    fs.rmSync(path.join(own, name), { recursive: true });
  }
}

/** Makes the home folder, and returns the variables that make the program use it. */
export function makeHome(
  session: Session,
  home: string,
  tools: readonly string[],
  hooks: object,
): Record<string, string> {
  const { loginFolder, settings } = session;
  const own = path.join(home, ".gemini");
  clearHome(own);
  for (const name of LOGIN_FILES.filter((one) => fs.existsSync(path.join(loginFolder, one)))) {
    fs.symlinkSync(path.join(loginFolder, name), path.join(own, name));
  }
  const saved = Object.entries(parseEnv(readIfThere(path.join(loginFolder, ".env")) ?? "") as Record<string, string>);
  session.addVariables(Object.fromEntries(saved.filter(([name]) => session.env[name] === undefined)));

  const kept = mergeSettings(settings);
  const auth = {
    selectedType: chooseLoginType(session),
    ...(isRecord(kept["security.auth"]) && kept["security.auth"]),
  };
  if (auth.selectedType === "vertex-ai") session.useClouds(["google"]);
  const written = {
    security: { auth },
    model: { name: kept["model.name"] },
    general: { maxAttempts: kept["general.maxAttempts"] },
    context: { fileName: listContextFiles(session), fileFiltering: kept["context.fileFiltering"] },
    tools: { core: narrowTools(session, tools), exclude: collectTexts(settings, "tools.exclude") },
    hooksConfig: { enabled: true },
    hooks,
    skills: { enabled: false },
    experimental: { enableAgents: false },
    advanced: { ignoreLocalEnv: true },
    privacy: { usageStatisticsEnabled: false },
  };
  fs.writeFileSync(path.join(own, "settings.json"), JSON.stringify(written));
  fs.mkdirSync(path.join(own, "policies"));
  // Each rule has a file of its own, because the program skips a whole file for one rule that is not valid.
  for (const [index, rule] of listPolicyRules(session).entries()) {
    fs.writeFileSync(path.join(own, `policies/${index}.toml`), stringify({ rule: [rule] }));
  }
  return {
    GEMINI_CLI_HOME: home,
    // A trusted folder's settings could turn the hook off. --skip-trust acts only after they would have been read.
    GEMINI_CLI_TRUST_WORKSPACE: "",
    GEMINI_CLI_TRUSTED_FOLDERS_PATH: path.join(own, "trustedFolders.json"),
  };
}
