// Reads a git command: its verb, the verb's own options, and the repository that it acts on.
import { hasGap, resolvePath } from "../../shell/command.js";
import { Options } from "../../shell/options.js";
import type { Invocation } from "../../shell/tools.js";
import { classifyPath } from "./classify-path.js";
import type { CommandLine } from "./rule.js";

export interface GitCommand {
  verb: string;
  options: Options;
  words: string[];
  /** The folder that it acts on. */
  folder: string;
}

const VALUED = `-m --message -F --file -b -B --branch --depth --source --format --sort --contains --no-contains --merged
  --no-merged --points-at --type --default`;

export function readGitCommand({ tool, args, cwd }: Invocation): GitCommand | undefined {
  if (tool !== "git") return undefined;
  const global = new Options(args, "-C -c --git-dir --work-tree --namespace", true);
  const [verb = "", ...rest] = global.operands;
  const options = new Options(rest, verb === "config" ? `${VALUED} -f` : VALUED);
  const words = options.operands;
  const made = verb === "init" ? words.slice(0, 1) : verb === "clone" ? words.slice(1, 2) : [];
  const folder = [...global.getValues("-C"), ...global.getValues("--git-dir"), ...made].reduce(resolvePath, cwd);
  return { verb, options, words, folder };
}

/**
 * Whether the command acts on a repository that the same line creates in a temporary folder, which the agent may
 * change.
 */
export function isInScratchRepository(
  { folder }: GitCommand,
  line: CommandLine,
  checkout: string | undefined,
): boolean {
  if (classifyPath(folder, checkout).kind !== "scratch") return false;
  const made = line.invocations
    .flatMap((other) => readGitCommand(other) ?? [])
    .filter(({ verb }) => /^(init|clone)$/.test(verb));
  return hasGap(folder) || made.some((other) => `${folder}/`.startsWith(`${other.folder}/`));
}

/** Whether the paths cover the whole working tree. */
export function namesEverything({ words, folder }: GitCommand, checkout: string | undefined): boolean {
  return words.some((word) => {
    const place = classifyPath(resolvePath(folder, word), checkout);
    return word === ":/" || (place.kind === "checkout" && /^\*?$/.test(place.path));
  });
}
