// Codex has no tool for reading, so it runs `cat` and `rg`. This file tells such a command from one that may do more.
// It knows a small grammar and a few programs, and whatever falls outside them stays a Bash call.
import fs from "node:fs";
import path from "node:path";
import { type Place, toMachinePath } from "../sandbox/layout.js";
import { resolveDestination } from "./paths.js";

const WORD = /(?:[\w@%+=:,./-]|'[^']*'|"[^"$`\\!]*")+/;
const TOKEN = new RegExp(`[ \\t]*(?:2>/dev/null(?![^\\s;&|])|(&&|\\|\\|?|;|\\n)|(${WORD.source})(?![^\\s;&|]))`, "gy");

const forbidOptions =
  (forbidden: RegExp) =>
  (args: string[]): boolean =>
    !args.some((arg) => forbidden.test(arg));
const allowAll = (): boolean => true;

/** For each program, a test of whether these arguments let it do nothing but read the paths among them. */
const READERS: Record<string, (args: string[]) => boolean> = {
  cat: allowAll,
  echo: allowAll,
  head: allowAll,
  ls: allowAll,
  nl: allowAll,
  pwd: allowAll,
  tail: forbidOptions(/^(-\w*[fF]|--f)/),
  wc: forbidOptions(/^--f/),
  grep: forbidOptions(/^(-\w*[fR]|--file=|--deref|--exclude-from)/),
  rg: forbidOptions(/^(-[\w.]*[fzL]|--(pre|file=|hostname-bin|search-zip|follow|ignore-file))/),
  find: forbidOptions(/^-(exec|ok|delete|fprint|fls|files0|follow|L$)/),
  sed: ([quiet, script = "", ...files]) =>
    quiet === "-n" && /^([\d$]+(,[\d$]+)?p;?)+$/.test(script) && forbidOptions(/^-/)(files),
  git: ([verb = "", ...args]) =>
    ["status", "log", "show", "diff", "ls-files"].includes(verb) && forbidOptions(/^(-O|--(ou|ext|textc|no-i))/)(args),
};

function splitCommands(line: string): string[][] | undefined {
  const commands: string[][] = [[]];
  let length = 0;
  for (const [token, separator, word] of line.matchAll(TOKEN)) {
    length += token.length;
    if (separator) commands.push([]);
    if (word) commands.at(-1)?.push(word.replace(/'([^']*)'|"([^"]*)"/g, "$1$2"));
  }
  return length === line.length ? commands.filter((words) => words.length > 0) : undefined;
}

/** The paths that a command reads, if it can do nothing else. A word that names no file is a pattern or a number. */
export function listPlainReads(line: string, place: Place, cwd = place.cwd): string[] | undefined {
  const commands = splitCommands(line.trim());
  const reads = ([name = "", ...args]: string[]): boolean => Object.hasOwn(READERS, name) && !!READERS[name]?.(args);
  if (!commands?.length || !commands.every(reads)) return undefined;
  const words = commands.flatMap(([name, ...args]) => (name === "echo" ? [] : args));
  // The path is not normalised, because `link/..` is not the folder that holds the link.
  const named = words.map((word) => (path.isAbsolute(word) ? word : `${cwd}/${word}`));
  const paths = named
    .map((file) => resolveDestination(place, file))
    .filter((file) => fs.existsSync(toMachinePath(place, file)));
  return paths.length > 0 ? [...new Set(paths)] : [cwd];
}
