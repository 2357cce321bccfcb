import { BadInput } from "../../../src/base/errors.js";
import type { Config } from "../../../src/config/schema.js";
import type { Detected } from "../../../src/plan/detect/project.js";
import { detectProjectCommands } from "../../inputs/project-commands.js";

export interface HookCommands {
  gate: string;
  setup?: string;
}

export async function chooseCommands(
  flags: Partial<HookCommands>,
  config: Config,
  root: string,
): Promise<HookCommands> {
  const given = { gate: flags.gate ?? config.defaults?.gate, setup: flags.setup ?? config.setup };
  const found: Detected = given.gate && given.setup ? {} : await detectProjectCommands(root);
  const { gate = found.test, setup = found.setup } = given;
  if (gate) return { gate, setup };
  throw new BadInput("No test command was found. Name one: countersign hook install AGENT --gate COMMAND");
}
