// Lists the programs that a command line needs, without running it.
import { quoteForShell } from "../base/text/escape.js";
import type { SimpleCommand } from "./command.js";
import type { MissingProgram } from "./not-found.js";
import { parseShell } from "./parse.js";

export interface NeededProgram extends MissingProgram {
  /** A command that exits 0 in a checkout that has the program. */
  probe: string;
  /** A script of package.json starts it. */
  inScript: boolean;
}

const BUILT_INS = new Set("cd exit export set unset source . : [ [[ exec eval trap read wait shift umask".split(" "));
const SCRIPT_RUNNERS = new Set(["npm", "pnpm", "yarn", "bun"]);

function describeNeeds({ path, program, args }: SimpleCommand, inScript: boolean): NeededProgram[] {
  if (path === "" || BUILT_INS.has(path)) return [];
  const word = quoteForShell(path);
  const search = inScript ? "PATH=$PWD/node_modules/.bin:$PATH " : "";
  const kind = path.includes("/") ? "file" : "command";
  const needs: NeededProgram[] = [{ kind, name: path, probe: `${search}command -v ${word}`, inScript }];
  const [first, second] = args;
  if (/^python[\d.]*$/.test(program) && first === "-m" && second !== undefined) {
    const finds = quoteForShell("import importlib.util, sys; sys.exit(not importlib.util.find_spec(sys.argv[1]))");
    needs.push({ kind: "module", name: second, probe: `${word} -c ${finds} ${quoteForShell(second)}`, inScript });
  }
  return needs;
}

/** `scripts` are those of the root's package.json. What a wrapper such as `uv run` starts is left to the wrapper. */
export function listNeededPrograms(line: string, scripts: Readonly<Record<string, unknown>>): NeededProgram[] {
  const needs: NeededProgram[] = [];
  const lines = new Set([line]);
  for (const one of lines) {
    for (const command of parseShell(one).commands.filter(({ wrappers }) => wrappers.length === 0)) {
      needs.push(...describeNeeds(command, one !== line));
      const name = command.args.find((arg) => arg !== "run" && !arg.startsWith("-")) ?? "";
      const script = SCRIPT_RUNNERS.has(command.program) ? scripts[name] : undefined;
      if (typeof script === "string") lines.add(script);
    }
  }
  return needs;
}
