// Chooses the gate and the setup of an audit or a hook: from the flags, else from the config, else as `init` finds them.
import { BadInput } from "../../../src/base/errors.js";
import { toOneLine } from "../../../src/base/text/escape.js";
import type { Config } from "../../../src/config/schema.js";
import type { Detected } from "../../../src/plan/detect/project.js";
import type { Git } from "../../git/git.js";
import { detectCommandsAt } from "../../inputs/project-commands.js";

export interface AuditCommands {
  gate: string;
  setup?: string;
}

interface CommandSources {
  flags: Partial<AuditCommands>;
  config: Config;
  detect: () => Promise<Detected>;
  /** Tells the user how to name a gate. */
  cure: string;
  /** No setup is looked for when the flags or the config give the gate. */
  setupOnlyWithGate?: boolean;
}

/**
 * The base decides, so that a change cannot swap its gate for another by adding a file. The head fills in only what the
 * base lacks, as when the change brings the first test or the first dependency.
 */
export async function detectForChange(git: Git, base: string, head: string): Promise<Detected> {
  const [before, after] = await Promise.all([detectCommandsAt(git, base), detectCommandsAt(git, head)]);
  if (before.test === undefined) return after;
  return before.test === after.test ? { ...before, setup: before.setup ?? after.setup } : before;
}

export async function chooseCommands(sources: CommandSources): Promise<AuditCommands> {
  const { flags, config, detect, cure, setupOnlyWithGate } = sources;
  const given = { gate: flags.gate ?? config.defaults?.gate, setup: flags.setup ?? config.setup };
  // What `link` brings is read-only, so a setup could not install over it.
  const needsSetup = !given.setup && !config.link?.length && !(given.gate && setupOnlyWithGate);
  const found = !given.gate || needsSetup ? await detect() : {};
  const gate = given.gate ?? found.test;
  if (gate) return { gate, setup: needsSetup ? found.setup : given.setup };
  throw new BadInput(
    `There is no gate: no config sets defaults.gate, and the project's files show no test command. ${cure}`,
  );
}

/** Says where each command comes from, unless a flag gave it. */
export function describeCommands(commands: AuditCommands, flags: Partial<AuditCommands>, config: Config): string[] {
  const configured = { gate: config.defaults?.gate, setup: config.setup };
  return (["gate", "setup"] as const).flatMap((name) => {
    const command = commands[name];
    if (command === undefined || flags[name] !== undefined) return [];
    const origin = configured[name] ? "from the config" : `found in the project's files; --${name} names another`;
    return `${name}: ${toOneLine(command, 200)} (${origin})`;
  });
}
