// Predicts what a few commands print from their text alone. That is enough to follow a path through `$(…)`, `xargs` and
// `read`.
import path from "node:path";
import { START, type SimpleCommand, createGap, getBaseName, hasGap, resolvePath } from "./command.js";
import { Options, isAmong } from "./options.js";

const FILTER = /^-(i?name|i?path|i?wholename|i?regex|empty|[acm](time|min)|newer\w*|size|perm|xtype|user)$|^l$/;

/** The paths that a `find` may match: any under its roots, with the name that it asks for. */
export function predictFoundPaths({ args }: Pick<SimpleCommand, "args">): string[] {
  const own = args.slice(args.findIndex((word) => !/^-[HLPE]$/.test(word)));
  const end = own.findIndex((word) => /^[-(!]/.test(word));
  const roots = end < 0 ? own : own.slice(0, end);
  const at = own.findIndex((word) => /^-i?name$/.test(word));
  const doubtful = own.some((word) => isAmong(word, "-o -or -not !"));
  const name = at < 0 || doubtful ? "" : `/${own[at + 1]}`;
  const filtered = own.some((word) => FILTER.test(word));
  return (roots.length > 0 ? roots : ["."]).map((root) => `${root}/${filtered ? createGap() + name : "*"}`);
}

/** Predicts a command's output. Returns undefined if it is known only at run time. */
export function predictOutput(command: SimpleCommand): string | undefined {
  const { program, args, cwd, input, upstream } = command;
  const [first = "", ...rest] = args.filter((word) => !/^-[a-zA-Z]+$/.test(word));
  switch (program) {
    case "pwd":
      return cwd;
    case "echo":
      return args.slice(args.findIndex((word) => !/^-[neE]+$/.test(word))).join(" ");
    case "printf":
      if (/^%s(\\[n0])?$/.test(first)) return rest.join("\n");
      return first.includes("%") ? undefined : first.replaceAll("\\n", "\n");
    case "cat":
      return args.length === 0 ? input : undefined;
    case "find":
      return predictFoundPaths(command).join("\n");
    case "ls":
      return args.includes("-d") || /[*?]/.test(first) ? [first, ...rest].join("\n") : undefined;
    case "mktemp": {
      const options = new Options(args, "-p --suffix");
      const folder = options.getValue("-p --tmpdir") ?? (first.includes("/") ? path.posix.dirname(first) : "/tmp");
      return `${folder}/${createGap()}`;
    }
    case "dirname":
      return hasGap(getBaseName(first)) ? undefined : path.posix.dirname(first);
    case "realpath":
    case "readlink":
      return resolvePath(cwd, first);
    case "which":
    case "command":
      return `${createGap()}/${first}`;
    case "git":
      return args.includes("--show-toplevel") ? START : undefined;
    default: {
      const before = upstream.at(-1);
      const filters = isAmong(program, "sort uniq head tail grep") && before?.program === "find";
      return filters ? predictOutput(before)?.replace(/\*$/gm, createGap()) : undefined;
    }
  }
}
