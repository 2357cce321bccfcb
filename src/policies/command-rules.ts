// Asks the rules that judge shell commands about one command, outside any task.
import { isCommandRule, readLine } from "./commands/rule.js";
import { listBuiltInPolicies } from "./index.js";

const commandRules = listBuiltInPolicies().filter(isCommandRule);

/** The names of the rules that would refuse a command from a task that declares no files. */
export function listRefusingRules(command: string): string[] {
  const line = readLine(command);
  return commandRules.flatMap((rule) => (rule.objection(line, { files: [], alwaysAllow: [] }) ? rule.name : []));
}
