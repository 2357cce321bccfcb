import { type HookedAgent, STOP_HOOKS } from "../../../src/agents/stop-hooks.js";
import { toOneLine } from "../../../src/base/text/escape.js";
import { installHook } from "../../operations/hook-install.js";
import type { CommonOptions } from "../define.js";
import { printResult } from "../output.js";

export default async function handleHookInstall(options: CommonOptions, agent: HookedAgent): Promise<void> {
  const installed = await installHook({ ...options, agent });
  const { file, gate, setup = "none" } = installed;
  const { title, activation } = STOP_HOOKS[agent];
  printResult(options, installed, () =>
    [
      `Added the hook to ${file}. From now on, each turn of ${title} that changes a file is audited in a clean checkout.`,
      `  gate:  ${toOneLine(gate)}\n  setup: ${toOneLine(setup)}`,
      `To change these, install again with --gate or --setup.\n${activation}`,
    ].join("\n\n"),
  );
}
