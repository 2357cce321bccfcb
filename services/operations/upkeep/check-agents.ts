// `doctor`'s checks of agent programs. No model is called, so a login is only looked for, not tried.
import fs from "node:fs";
import path from "node:path";
import { BUILT_IN_AGENTS, findAgentSpec } from "../../../src/agents/index.js";
import type { Config } from "../../../src/config/schema.js";
import { type Agent, type Settings, findAgent } from "../../../src/model/settings.js";
import { listLoginPaths } from "../../sandbox/logins.js";
import { findProgram } from "../../system/environment.js";
import { type DoctorCheck, passCheck, readVersion } from "./check.js";

export async function checkAgents(config: Config, settings: Settings): Promise<DoctorCheck[]> {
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
  const { needsCommand, npmPackage, login } = findAgentSpec(harness) ?? {};
  const cure = npmPackage
    ? `Install it: npm install -g ${npmPackage}`
    : "Install it, or mend its `command` in the config.";
  const file = findProgram(program, env.PATH);
  if (file === undefined) return { name, status, message: `There is no program ${program}.`, cure };
  if (path.isAbsolute(script) && !fs.existsSync(script))
    return { name, status, message: `There is no file ${script}.`, cure: "Mend its `command` in the config." };
  if (needsCommand) return passCheck(name, command.join(" "));

  const { works, text } = await readVersion([file, ...command.slice(1)]);
  if (!works) return { name, status, message: `${file} does not start: ${text}`, cure };
  if (!login) return passCheck(name, text);
  const lacking = (accounts.length > 0 ? accounts : [{ name: "", env: {} }]).filter((account) => {
    const own: Record<string, string | undefined> = { ...env, ...account.env };
    if (login.keyVariables.some((key) => own[key] ?? process.env[key])) return false;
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
