import path from "node:path";
import { type HookedAgent, STOP_HOOKS } from "../../src/agents/stop-hooks.js";
import { toDisplayName } from "../config/user-files.js";
import { openRepository } from "../git/repository.js";
import { writeOwnHook } from "./hook/settings-file.js";
import type { OperationOptions } from "./options.js";

/** Takes countersign's hook out of an agent's settings for this repository. */
export async function uninstallHook({
  cwd,
  agent,
}: OperationOptions & { agent: HookedAgent }): Promise<{ file: string; removed: boolean }> {
  const { root } = await openRepository(cwd);
  return { file: toDisplayName(path.join(root, STOP_HOOKS[agent].file), cwd), removed: writeOwnHook(root, agent) };
}
