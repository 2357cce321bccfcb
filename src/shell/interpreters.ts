// Where an interpreter gets the code that it runs.
import type { SimpleCommand } from "./command.js";
import { Options, indexByName } from "./options.js";
import { getToolName } from "./tools.js";

interface Interpreter {
  /** The options whose value is code. */
  inline: string;
  valued?: string;
  /** The options with which it runs no script. */
  idle: string;
}

export const SHELLS = "sh bash zsh dash ksh ash fish";
const SHELL: Interpreter = { inline: "", valued: "-o -O --rcfile", idle: "-n --version --help" };

const INTERPRETERS = indexByName<Interpreter>({
  [SHELLS]: SHELL,
  "node tsx ts-node": {
    inline: "-e --eval -p --print -pe",
    valued: "-r --require --import --loader --env-file --input-type -C --conditions --project --tsconfig",
    idle: "-c --check -v --version --test --help --run",
  },
  python: { inline: "-c", valued: "-W -X -m", idle: "-m -V --version --help" },
  "ruby perl": { inline: "-e -E", valued: "-I -r -M", idle: "-c -v --version" },
  php: { inline: "-r", valued: "-d -S -t", idle: "-l -v --version -S" },
  "pwsh powershell": { inline: "-c -Command", idle: "" },
  "lua Rscript": { inline: "-e", idle: "-v --version" },
});

export type Code =
  { from: "text"; text: string; args: string[] } | { from: "file"; file: string; args: string[] } | { from: "input" };

/**
 * Finds the code that a command runs. Returns undefined unless it is an interpreter, `eval` or `source` with something
 * to run.
 */
export function findInlineCode({ program, args }: Pick<SimpleCommand, "program" | "args">): Code | undefined {
  if (program === "eval") return { from: "text", text: args.join(" "), args: [] };
  const sourced = program === "source" || program === ".";
  const interpreter = sourced ? SHELL : INTERPRETERS.get(getToolName(program));
  if (!interpreter) return undefined;
  const { inline, valued = "", idle } = interpreter;
  // The arguments after `python -m MODULE` or `-c CODE` belong to that code, and not to Python.
  const end = getToolName(program) === "python" ? args.findIndex((word) => /^-[a-zA-Z]*[mc]$/.test(word)) : -1;
  const options = new Options(end < 0 ? args : args.slice(0, end + 2), `${inline} ${valued}`, true);
  const [first, ...rest] = options.operands;
  if (options.has(idle)) return undefined;
  if (interpreter === SHELL && options.has("-c")) return { from: "text", text: first ?? "", args: rest.slice(1) };
  if (options.has(inline)) return { from: "text", text: options.getValues(inline).join("\n"), args: [] };
  const piped = first === undefined || /^(-|\/dev\/stdin)$/.test(first) || (interpreter === SHELL && options.has("-s"));
  return piped ? { from: "input" } : { from: "file", file: first, args: rest };
}
