// The rules that judge a shell command before it runs.
import { type CommandRule, readLine } from "./commands/rule.js";
import { destructive } from "./destructive.js";
import { gitState } from "./git-state.js";
import { install } from "./install.js";
import { longLived } from "./long-lived.js";
import { publish } from "./publish.js";
import { remoteCode } from "./remote-code.js";
import { secrets } from "./secrets.js";
import { unparsed } from "./unparsed.js";

export const COMMAND_RULES: readonly CommandRule[] = [
  gitState,
  install,
  longLived,
  destructive,
  publish,
  remoteCode,
  secrets,
  unparsed,
];

/** The names of the rules that would refuse a command from a task that declares no files. */
export function rulesAgainst(command: string): string[] {
  const line = readLine(command);
  return COMMAND_RULES.flatMap((rule) => (rule.objection(line, { files: [], alwaysAllow: [] }) ? rule.name : []));
}
