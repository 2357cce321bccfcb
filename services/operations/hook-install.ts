import path from "node:path";
import { HOOK_TIMEOUT_MS, type HookedAgent, STOP_HOOKS } from "../../src/agents/stop-hooks.js";
import { toDisplayName } from "../config/user-files.js";
import { createEmptyConfig, loadConfig } from "../config/config-file.js";
import { openRepository } from "../git/repository.js";
import { requireNoErrors } from "../inputs/inputs.js";
import { detectProjectCommands } from "../inputs/project-commands.js";
import { EXECUTABLE } from "../system/installed.js";
import { type AuditCommands, chooseCommands } from "./audit/commands.js";
import { explainIgnoredConfig } from "./hook/ignored-config.js";
import { writeOwnHook } from "./hook/settings-file.js";
import { type OperationOptions, ignoreNotice } from "./options.js";

export interface InstallOptions extends OperationOptions, Partial<AuditCommands> {
  agent: HookedAgent;
}

/** An agent may start its hooks with any shell, so only plain quotes are used. */
const quote = (word: string): string => (/^[\w@%+=:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`);

/** The paths are absolute, because an agent's PATH may differ. If they stop working, the person is told. */
function buildCommand({ agent, gate, setup }: InstallOptions): string {
  const flags = [...(gate ? ["--gate", gate] : []), ...(setup ? ["--setup", setup] : [])];
  const systemMessage = `countersign did not run, so this turn is not audited. Install it again: countersign hook install ${agent}`;
  const words = [process.execPath, EXECUTABLE, "hook", agent, ...flags];
  return `${words.map(quote).join(" ")} || echo ${quote(JSON.stringify({ systemMessage }))}`;
}

/** Adds countersign's hook to an agent's settings for this repository, in place of any earlier one. */
export async function installHook(options: InstallOptions): Promise<AuditCommands & { file: string }> {
  const { cwd, agent, onNotice: say = ignoreNotice } = options;
  const repository = await openRepository(cwd);
  const { root, git } = repository;
  const ignored = await explainIgnoredConfig(repository);
  if (ignored) say(`warning: ${ignored}`);
  const { config, problems } = ignored ? createEmptyConfig(root) : await loadConfig(root);
  requireNoErrors(problems);
  const commands = await chooseCommands({
    flags: options,
    config,
    detect: () => detectProjectCommands(root),
    cure: "Pass --gate COMMAND.",
  });
  const { file, timeoutUnitMs } = STOP_HOOKS[agent];
  const hook = { type: "command", command: buildCommand(options), timeout: HOOK_TIMEOUT_MS / timeoutUnitMs };
  writeOwnHook(root, agent, hook);
  if ((await git.runOrUndefined(["check-ignore", file])) === undefined)
    say(`note: git does not ignore ${file}, and the hook in it names paths of this machine. Do not commit it.`);
  return { file: toDisplayName(path.join(root, file), cwd), ...commands };
}
