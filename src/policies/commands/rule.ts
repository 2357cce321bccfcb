// What the command rules share: one parse of the line, the exemptions, and the form of a refusal.
import { toOneLine } from "../../base/text/escape.js";
import { isAlwaysAllowed } from "../../model/actions.js";
import { type ShellLine, formatWord } from "../../shell/command.js";
import { indexByName } from "../../shell/options.js";
import { parseShell } from "../../shell/parse.js";
import { type Invocation, readInvocation } from "../../shell/tools.js";
import type { Policy } from "../policy.js";

export interface CommandLine extends ShellLine {
  /** One for each of `commands`. */
  invocations: Invocation[];
}

/** What the rules know of the task. `checkout` may be absent for a command that is only proposed. */
export interface CommandContext {
  files: readonly string[];
  alwaysAllow: readonly string[];
  checkout?: string;
}

/** Returns what the command does wrong, as the end of a sentence, or nothing if it is allowed. */
export type CommandCheck = (
  command: Invocation,
  line: CommandLine,
  context: CommandContext,
) => string | false | undefined;

/** The last line is cached, because every rule asks about the same line in turn. */
let last: { text: string; line: CommandLine } | undefined;

/** A request for help does nothing, though its redirections still do. */
function stripIfHelpRequest(command: Invocation): Invocation {
  const { args, words } = command;
  const at = args.findIndex((word) => word === "--help" || word === "--");
  const help = args[at] === "--help" && !/^-\w+$/.test(args[at - 1] ?? "");
  const brief = args.length <= 2 && args.at(-1) === "-h" && command.tool !== "shutdown";
  const version = words.length === 0 && args.length === 1 && /^(--version|-version|-[vV])$/.test(args[0] ?? "");
  const idle = !command.wraps && (help || brief || version);
  return idle ? readInvocation({ ...command, program: "", path: "", args: [] }) : command;
}

export function readLine(text: string): CommandLine {
  if (last?.text !== text) {
    const parsed = parseShell(text);
    last = {
      text,
      line: { ...parsed, invocations: parsed.commands.map((one) => stripIfHelpRequest(readInvocation(one))) },
    };
  }
  return last.line;
}

export interface CommandRule extends Policy {
  /** The message with which it refuses a line, if it does. */
  objection: (line: CommandLine, context: CommandContext) => string | undefined;
}

export function isCommandRule(policy: Policy): policy is CommandRule {
  return "objection" in policy;
}

interface RuleWords {
  name: string;
  /** What the agent should do instead. */
  advice: string;
  expected: string;
}

export function defineLineRule({ name, ...words }: RuleWords, objection: CommandRule["objection"]): CommandRule {
  return {
    name,
    objection,
    action({ task, action, alwaysAllow, checkout }) {
      if (action.tool !== "Bash" || isAlwaysAllowed(task, action)) return;
      const message = objection(readLine(action.parameters), { files: task.files ?? [], alwaysAllow, checkout });
      return message ? [{ message, ...words, actual: action.parameters }] : undefined;
    },
  };
}

/** Builds a rule that refuses a line at the first command to which one of the checks objects. */
export function defineCommandRule({ checks, ...words }: RuleWords & { checks: CommandCheck[] }): CommandRule {
  return defineLineRule(words, (line, context) => {
    for (const command of line.invocations) {
      for (const check of checks) {
        const fault = check(command, line, context);
        if (!fault) continue;
        const subject = toOneLine(formatWord([command.program, ...command.args].join(" ")), 100);
        return `${subject ? `\`${subject}\`` : "This line"} ${toOneLine(formatWord(fault))}.`;
      }
    }
    return undefined;
  });
}

/** Whether the command only shows what it would do. */
export function isDryRun({ tool, options }: Invocation): boolean {
  if (options.has("--dry-run --dryrun --noop --just-print")) return options.getValue("--dry-run") !== "none";
  return /^(make|just|rsync)$/.test(tool) && options.has("-n");
}

/** Builds a check that objects with `fault` when `test` holds. It never objects to a dry run. */
export function objectIf(test: (command: Invocation) => boolean, fault: string): CommandCheck {
  return (command) => test(command) && !isDryRun(command) && fault;
}

/** Builds one test from a table of tests, in which each key is a list of tools. */
export function matchByTool(rows: Record<string, (command: Invocation) => boolean>): (command: Invocation) => boolean {
  const table = indexByName(rows);
  return (command) => table.get(command.tool)?.(command) ?? false;
}
