import type { HookedAgent } from "../../../src/agents/stop-hooks.js";
import { uninstallHook } from "../../operations/hook-uninstall.js";
import type { CommonOptions } from "../define.js";
import { printResult } from "../output.js";

export default async function handleHookUninstall(options: CommonOptions, agent: HookedAgent): Promise<void> {
  const result = await uninstallHook({ ...options, agent });
  const { file, removed } = result;
  printResult(options, result, () => (removed ? `Took the hook out of ${file}.` : `The hook is not in ${file}.`));
}
