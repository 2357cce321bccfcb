import { formatWord } from "./command.js";
import { parseShell } from "./parse.js";

export interface ShellCommand {
  /** The program's name, without its folder. */
  program: string;
  /** Without quotes. An unknown variable stays `$NAME`, and another command's output is `…`. */
  args: string[];
}

/**
 * Every program that a line of Bash would start, in order. A wrapper such as `sudo`, `npx` or `bash -c` is listed,
 * and then what it starts. Of a line that cannot be parsed, which the rule `unparsed` refuses, some may be missing.
 */
export function commandsIn(line: string): ShellCommand[] {
  return parseShell(line).commands.flatMap(({ program, args }) =>
    program === "" ? [] : { program: formatWord(program), args: args.map(formatWord) },
  );
}
