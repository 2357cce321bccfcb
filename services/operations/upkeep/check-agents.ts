// `doctor`'s checks of agent programs. No model is called, so a login is only looked for, not tried.
import fs from "node:fs";
import path from "node:path";
import { BUILT_IN_AGENTS } from "../../../src/agents/index.js";
import type { Config } from "../../../src/config/schema.js";
import { type Agent, type Settings, agentNamed } from "../../../src/model/settings.js";
import { loginPaths } from "../../sandbox/logins.js";
import { findProgram } from "../../system/environment.js";
import { type DoctorCheck, ok, versionOf } from "./check.js";

interface Known {
  /** Its package on npm. */
  source: string;
  keys: string[];
  /** The file in its login folder that holds a login, and the command that makes it. */
  login: [file: string, command: string];
}

const ANY_KEY = ["ANTHROPIC_API_KEY", "OPENAI_API_KEY", "GEMINI_API_KEY", "OPENROUTER_API_KEY"];
const KNOWN: Partial<Record<Agent["harness"], Known>> = {
  claude: {
    source: "@anthropic-ai/claude-code",
    keys: [
      "ANTHROPIC_API_KEY",
      "ANTHROPIC_AUTH_TOKEN",
      "CLAUDE_CODE_OAUTH_TOKEN",
      "CLAUDE_CODE_USE_BEDROCK",
      "CLAUDE_CODE_USE_VERTEX",
    ],
    login: [".credentials.json", "claude"],
  },
  codex: { source: "@openai/codex", keys: ["CODEX_API_KEY", "OPENAI_API_KEY"], login: ["auth.json", "codex login"] },
  gemini: {
    source: "@google/gemini-cli",
    keys: ["GEMINI_API_KEY", "GOOGLE_API_KEY"],
    login: ["oauth_creds.json", "gemini"],
  },
  opencode: { source: "opencode-ai", keys: ANY_KEY, login: ["auth.json", "opencode auth login"] },
  pi: { source: "@mariozechner/pi-coding-agent", keys: ANY_KEY, login: ["auth.json", "pi"] },
};

export async function checkAgents(config: Config, settings: Settings): Promise<DoctorCheck[]> {
  const named = [config.agent, config.defaults?.agent, config.reviewer, ...Object.keys(settings.agents)];
  const installed = BUILT_IN_AGENTS.filter((name) => findProgram(name) !== undefined);
  const checks = [...new Set([...named, ...installed])].flatMap((name) => {
    const agent = name === undefined ? undefined : agentNamed(settings, name);
    return agent ? checkAgent(`agent ${name}`, agent, named.includes(name) ? "problem" : "warning") : [];
  });
  if (checks.length > 0) return Promise.all(checks);
  const cure = `Install one of ${BUILT_IN_AGENTS.join(", ")}, or define your own under \`agents\` in the config.`;
  return [{ name: "agents", status: "warning", message: "There is no agent, so only `run` tasks can be done.", cure }];
}

async function checkAgent(
  name: string,
  { harness, command, env, accounts }: Agent,
  status: DoctorCheck["status"],
): Promise<DoctorCheck> {
  const [program = "", script = ""] = command;
  const known = KNOWN[harness];
  const cure = known
    ? `Install it: npm install -g ${known.source}`
    : "Install it, or mend its `command` in the config.";
  const file = findProgram(program, env.PATH);
  if (file === undefined) return { name, status, message: `There is no program ${program}.`, cure };
  if (path.isAbsolute(script) && !fs.existsSync(script))
    return { name, status, message: `There is no file ${script}.`, cure: "Mend its `command` in the config." };
  if (!known) return ok(name, command.join(" "));

  const { works, text } = await versionOf([file, ...command.slice(1)]);
  if (!works) return { name, status, message: `${file} does not start: ${text}`, cure };
  const [loginFile, loginCommand] = known.login;
  const lacking = (accounts.length > 0 ? accounts : [{ name: "", env: {} }]).filter((account) => {
    const own: Record<string, string | undefined> = { ...env, ...account.env };
    if (known.keys.some((key) => own[key] ?? process.env[key])) return false;
    return !loginPaths(harness, own).some((folder) => fs.existsSync(path.join(folder, loginFile)));
  });
  if (lacking.length === 0) return ok(name, `${text}, with a key or a login`);
  const whose = accounts.length > 0 ? ` for ${lacking.map((account) => account.name).join(", ")}` : "";
  return {
    name,
    status: "warning",
    message: `${text}, but no key or login file was found${whose}.`,
    cure: `Log in with \`${loginCommand}\`, or set ${known.keys[0]}. A login in the system's keychain is not seen here.`,
  };
}
