import type { HookedAgent } from "../../../src/agents/stop-hooks.js";
import { BadInput, EXIT } from "../../../src/base/errors.js";
import { answerHookEvent } from "../../operations/hook.js";
import type { CommonOptions } from "../define.js";
import { runInterruptibly } from "../interrupts.js";
import { printJson } from "../output.js";

export default async function handleHook(options: CommonOptions, agent: HookedAgent): Promise<number> {
  if (process.stdin.isTTY)
    throw new BadInput(`Only ${agent} itself runs this command. To set that up: countersign hook install ${agent}`);
  return runInterruptibly(async (signal) => {
    printJson(await answerHookEvent({ ...options, agent, signal }, process.stdin));
    return EXIT.ok;
  });
}
