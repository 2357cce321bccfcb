// Offers the gate that `init` would find, for a goal that has none. Only a person can accept it.
import { BadInput } from "../../../src/base/errors.js";
import { quoteForShell } from "../../../src/base/text/escape.js";
import { Problems, selectErrors } from "../../../src/documents/problems.js";
import type { Flags } from "../../../src/model/flags.js";
import { loadConfig } from "../../config/config-file.js";
import { detectProjectCommands } from "../../inputs/project-commands.js";
import { type OperationOptions, ignoreNotice, resolveOption } from "../options.js";

type Commands = Pick<Flags, "gate" | "setup">;

export interface GateOptions extends OperationOptions, Commands {
  config?: string;
  /** Asks a person a question that takes yes or no. It resolves to undefined if nobody can be asked. */
  confirm?: (question: string) => Promise<boolean | undefined>;
}

function formatFlags(commands: Commands): string {
  return Object.entries(commands)
    .flatMap(([flag, command]) => (command ? `--${flag} ${quoteForShell(command)}` : []))
    .join(" ");
}

/** Returns the values for `--gate` and `--setup`. What the config sets is left to the config. */
export async function settleCommands(options: GateOptions, root: string): Promise<Commands> {
  const { cwd, gate, setup, onNotice: say = ignoreNotice } = options;
  const { config, problems } = await loadConfig(root, resolveOption(cwd, options.config));
  if (selectErrors(problems).length > 0) throw new Problems(problems);
  const hasGate = (gate ?? config.defaults?.gate) !== undefined;
  const hasSetup = (setup ?? config.setup ?? config.link ?? config.copy) !== undefined;
  if (hasGate && hasSetup) return { gate, setup };

  const found = await detectProjectCommands(root);
  const offer = { gate: found.test, setup: hasSetup ? undefined : found.setup };
  if (hasGate) {
    const hint = formatFlags({ setup: offer.setup });
    if (hint)
      say(`warning: there is no setup, so checkouts get no dependencies. This repository seems to use: ${hint}`);
    return { gate, setup };
  }
  const lack = "There is no gate, the command that must pass, and a gate is never guessed.";
  if (offer.gate === undefined) throw new BadInput(`${lack} Pass --gate COMMAND, or set defaults.gate in the config.`);
  const flags = formatFlags(offer);
  if (await options.confirm?.(`There is no gate. This repository seems to use:\n  ${flags}\nUse that?`))
    return { gate: offer.gate, setup: offer.setup ?? setup };
  throw new BadInput(`${lack} To use what this repository seems to, run the command again with:\n  ${flags}`);
}
