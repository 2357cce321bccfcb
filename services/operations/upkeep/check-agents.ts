// `doctor`'s checks of agent programs and their settings. No model is called, so a login is only looked for, not tried.
import { randomUUID } from "node:crypto";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { execa } from "execa";
import { BUILT_IN_AGENTS, findAgentSpec } from "../../../src/agents/index.js";
import type { Variables } from "../../../src/agents/spec.js";
import { describeError } from "../../../src/base/errors.js";
import { toOneLine } from "../../../src/base/text/escape.js";
import type { Config } from "../../../src/config/schema.js";
import { isRecord } from "../../../src/documents/document.js";
import { type Agent, type Settings, findAgent } from "../../../src/model/settings.js";
import { toDisplayName } from "../../config/user-files.js";
import { HARNESS_MODULES } from "../../harnesses/registry.js";
import { type SettingsFile, mergeSettings, readSettingsFiles } from "../../harnesses/settings-files.js";
import { launch } from "../../process/launch.js";
import { listLoginPaths } from "../../sandbox/logins.js";
import { findProgram } from "../../system/environment.js";
import { type DoctorCheck, passCheck, readVersion } from "./check.js";

export async function checkAgents(config: Config, settings: Settings, root: string): Promise<DoctorCheck[]> {
  const named = [
    config.agent,
    config.defaults?.agent,
    config.reviewer,
    config.challenger,
    ...Object.keys(settings.agents),
  ];
  const installed = BUILT_IN_AGENTS.filter((name) => findProgram(name) !== undefined);
  const checks = [...new Set([...named, ...installed])].flatMap((name) => {
    const agent = name === undefined ? undefined : findAgent(settings, name);
    return agent ? checkAgent(`agent ${name}`, agent, named.includes(name) ? "problem" : "warning", root) : [];
  });
  if (checks.length > 0) return (await Promise.all(checks)).flat();
  const cure = `Install one of ${BUILT_IN_AGENTS.join(", ")}, or define your own under \`agents\` in the config.`;
  return [{ name: "agents", status: "warning", message: "There is no agent, so only `run` tasks can be done.", cure }];
}

async function checkAgent(
  name: string,
  agent: Agent,
  status: DoctorCheck["status"],
  root: string,
): Promise<DoctorCheck[]> {
  const spec = findAgentSpec(agent.harness)?.settings;
  const local = spec?.localFiles ?? [];
  const listing = local.length > 0 && (await execa("git", ["ls-files", "--", ...local], { cwd: root, reject: false }));
  const tracked = listing ? listing.stdout.split("\n") : [];
  const readFiles = (variables: Variables): SettingsFile[] => readSettingsFiles(spec, { variables, root, tracked });
  const settingsName = `${name}'s settings`;
  let lines: string[];
  try {
    lines = [...new Set(listAccounts(agent).flatMap(({ env }) => readFiles(env).flatMap(describeSettings)))];
  } catch (error) {
    return [
      await checkProgram(name, agent, status, () => []),
      { name: settingsName, status, message: describeError(error) },
    ];
  }
  const program = await checkProgram(name, agent, status, readFiles);
  return lines.length > 0 ? [program, passCheck(settingsName, lines.join("\n"))] : [program];
}

/** Lists an agent's accounts, each with all of its variables. An agent that lists none has one without a name. */
function listAccounts({ env, accounts }: Agent): { name: string; env: Variables }[] {
  return accounts.length > 0
    ? accounts.map((one) => ({ name: one.name, env: { ...env, ...one.env } }))
    : [{ name: "", env }];
}

function describeSettings({ file, honoured, ignored }: SettingsFile): string[] {
  const parts = Object.entries({ honoured: Object.keys(honoured), ignored })
    .filter(([, keys]) => keys.length > 0)
    .map(([kind, keys]) => `${kind}: ${keys.join(", ")}`);
  return parts.length > 0 ? [toOneLine(`${toDisplayName(file)} (${parts.join("; ")})`, 1000)] : [];
}

const GREETING_MS = 30_000;

/** Starts a program of the user's choice, if its harness can tell whether it speaks the right protocol. */
async function checkProtocol(name: string, agent: Agent, status: DoctorCheck["status"]): Promise<DoctorCheck> {
  const { greet } = await HARNESS_MODULES[agent.harness]();
  if (!greet) return passCheck(name, agent.command.join(" "));
  // It starts in an empty folder, so that it does not load the repository's settings outside the sandbox.
  const cwd = fs.mkdtempSync(path.join(os.tmpdir(), "countersign-doctor-"));
  const [program = "", ...args] = agent.command;
  const argv = [program.includes("/") ? path.resolve(program) : program, ...args];
  const env = process.env as Record<string, string>;
  const options = { cwd, tree: cwd, env, mark: randomUUID(), slot: 0, signal: new AbortController().signal };
  const child = launch({ argv, env: agent.env }, { ...options, timeoutMs: GREETING_MS });
  try {
    return passCheck(name, await greet(child));
  } catch (error) {
    return { name, status, message: `${agent.command.join(" ")} ${describeError(error)}` };
  } finally {
    await child.stop(0).catch(() => {});
    fs.rmSync(cwd, { recursive: true, force: true });
  }
}

async function checkProgram(
  name: string,
  agent: Agent,
  status: DoctorCheck["status"],
  readFiles: (variables: Variables) => SettingsFile[],
): Promise<DoctorCheck> {
  const { harness, command, env, accounts } = agent;
  const [program = "", script = ""] = command;
  const { needsCommand, npmPackage, login } = findAgentSpec(harness) ?? {};
  const cure = npmPackage
    ? `Install it: npm install -g ${npmPackage}`
    : "Install it, or mend its `command` in the config.";
  const file = findProgram(program, env.PATH);
  if (file === undefined) return { name, status, message: `There is no program ${program}.`, cure };
  if (path.isAbsolute(script) && !fs.existsSync(script))
    return { name, status, message: `There is no file ${script}.`, cure: "Mend its `command` in the config." };
  if (needsCommand) return checkProtocol(name, agent, status);

  const { works, text } = await readVersion([file, ...command.slice(1)]);
  if (!works) return { name, status, message: `${file} does not start: ${text}`, cure };
  if (!login) return passCheck(name, text);
  const lacking = listAccounts(agent).filter(({ env: own }) => {
    const kept = mergeSettings(readFiles(own));
    const variables = { ...process.env, ...(isRecord(kept.env) && kept.env), ...own };
    if (login.keyVariables.some((key) => variables[key]) || login.keySettings?.some((key) => kept[key])) return false;
    return !listLoginPaths(harness, own).some((folder) => fs.existsSync(path.join(folder, login.file)));
  });
  if (lacking.length === 0) return passCheck(name, `${text}, with a key or a login`);
  const whose = accounts.length > 0 ? ` for ${lacking.map((account) => account.name).join(", ")}` : "";
  return {
    name,
    status: "warning",
    message: `${text}, but no key or login file was found${whose}.`,
    cure: `Log in with \`${login.command}\`, or set ${login.keyVariables[0]}. A login in the system's keychain is not seen here.`,
  };
}
