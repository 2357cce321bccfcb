// Chooses an audit's gate and setup: from the flags, else from the config, else as `init` would find them.
import { BadInput } from "../../../src/base/errors.js";
import { toOneLine } from "../../../src/base/text/escape.js";
import type { Config } from "../../../src/config/schema.js";
import type { Detected } from "../../../src/plan/detect/project.js";
import type { Git } from "../../git/git.js";
import { detectCommandsAt } from "../../inputs/project-commands.js";
import type { AuditRequest } from "./request.js";

export interface AuditCommands {
  gate: string;
  setup?: string;
}

/**
 * The base decides, so that a change cannot swap its gate for another by adding a file. The head fills in only what the
 * base lacks, as when the change brings the first test or the first dependency.
 */
async function detectForChange(git: Git, base: string, head: string): Promise<Detected> {
  const [before, after] = await Promise.all([detectCommandsAt(git, base), detectCommandsAt(git, head)]);
  if (before.test === undefined) return after;
  return before.test === after.test ? { ...before, setup: before.setup ?? after.setup } : before;
}

export async function chooseCommands(
  git: Git,
  request: AuditRequest,
  { config, base, head }: { config: Config; base: string; head: string },
  say: (line: string) => void,
): Promise<AuditCommands> {
  const given = { gate: request.gate ?? config.defaults?.gate, setup: request.setup ?? config.setup };
  // Someone who names both the base and the gate gets no setup unasked. What `link` brings cannot be installed over.
  const needsSetup =
    given.setup === undefined && !config.link?.length && (given.gate === undefined || request.base === undefined);
  const found = given.gate === undefined || needsSetup ? await detectForChange(git, base, head) : {};
  const gate = given.gate ?? found.test;
  if (gate === undefined) {
    throw new BadInput(
      "There is no gate: no config sets defaults.gate, and the project's files show no test command. Pass --gate COMMAND.",
    );
  }
  const commands = { gate, setup: needsSetup ? found.setup : given.setup };
  for (const name of ["gate", "setup"] as const) {
    const command = commands[name];
    if (command === undefined || request[name] !== undefined) continue;
    const origin =
      given[name] === undefined ? `found in the project's files; --${name} names another` : "from the config";
    say(`${name}: ${toOneLine(command, 200)} (${origin})`);
  }
  return commands;
}
