// Agents often read with `cat` and `rg`, and Codex has no other way. This file tells such a command from one that may
// do more. It knows a small grammar and a few programs, and whatever falls outside them stays a Bash call.
import fs from "node:fs";
import path from "node:path";
import picomatch from "picomatch";
import { listIfThere } from "../system/durable.js";
import { type View, locateOnMachine, resolveDestination } from "./paths.js";

const QUOTED = /'[^']*'|"(?:[^"$`\\]|\\.|\$(?=["|)]))*"/;
const WORD = new RegExp(`(?!~)(?:[\\p{L}\\p{N}_@%+=:,./*?^-]|(?<![=:])~|${QUOTED.source})+`, "u");
const TOKEN = new RegExp(
  `[ \\t]*(?:2>(?:/dev/null|&1)(?![^\\s;&|])|(&&|\\|\\|?|;|\\n)|(${WORD.source})(?![^\\s;&|]))`,
  "guy",
);

/** A read of more files than this through one glob is audited as a read of their folders. */
const MOST_FILES = 10;

type Test = (args: string[]) => boolean;

const forbidOptions =
  (forbidden: RegExp): Test =>
  (args) =>
    !args.some((arg) => forbidden.test(arg));
const allowAll: Test = () => true;

const GIT_READERS = ["status", "log", "show", "diff", "blame", "grep", "ls-files", "ls-tree", "rev-parse"];

/** For each program, a test of whether these arguments let it do nothing but read the paths among them. */
const READERS: Record<string, Test> = {
  cat: allowAll,
  cd: (args) => args.length === 1,
  cut: allowAll,
  echo: allowAll,
  find: forbidOptions(/^-(exec|ok|delete|fprint|fls|files0|follow|L$)/),
  grep: forbidOptions(/^(-\w*[fR]|--file=|--deref|--exclude-from)/),
  head: allowAll,
  jq: forbidOptions(/(?<![.\w])(env|import|include)\b|\$ENV|^(-\w*[fL]|--(from|lib|run))/),
  ls: allowAll,
  nl: allowAll,
  pwd: allowAll,
  rg: forbidOptions(/^(-[\w.]*[fzL]|--(pre|file=|hostname-bin|search-zip|follow|ignore-file))/),
  sed: ([quiet, script = "", ...files]) =>
    quiet === "-n" && /^([\d$]+(,[\d$]+)?p;?)+$/.test(script) && forbidOptions(/^-/)(files),
  sort: forbidOptions(/^(-\w*[oT]|--(o|co|t|fil|random-s))/),
  tail: forbidOptions(/^(-\w*[fF]|--f)/),
  tr: allowAll,
  // Its second file would be written.
  uniq: (args) => args.every((arg) => /^-[cdiu]+$/.test(arg)),
  wc: forbidOptions(/^--f/),
  git: ([verb = "", ...args]) =>
    GIT_READERS.includes(verb) &&
    forbidOptions(/^(-O|--(ou|op|ext|textc|no-i|cont|ignore-revs))/)(args) &&
    (verb !== "grep" || forbidOptions(/^-\w*[Of]/)(args)),
};

/** Tells an agent that may only read which commands it can use. */
export const PLAIN_READS_ADVICE = `These commands count as reading, with no variable, substitution or redirection: ${Object.keys(
  READERS,
)
  .join(", ")
  .replace("sed", "sed -n")} (${GIT_READERS.join(", ")}).`;

interface Command {
  /** The words as they were written, with their quotes. */
  words: string[];
  /** The operator that follows it. */
  operator?: string;
}

function splitCommands(line: string): Command[] | undefined {
  const commands: Command[] = [];
  let [words, length]: [string[], number] = [[], 0];
  for (const [token, operator, word] of line.matchAll(TOKEN)) {
    length += token.length;
    if (word) words.push(word);
    if (!operator || words.length === 0) continue;
    commands.push({ words, operator });
    words = [];
  }
  if (length !== line.length) return undefined;
  return words.length > 0 ? [...commands, { words }] : commands;
}

/** Whether a `cd` is sure to change the folder of all that runs after it, and of nothing else. */
function isCertainToRun(commands: readonly Command[], index: number): boolean {
  const [before, after] = [commands[index - 1]?.operator, commands[index]?.operator];
  if (after === "|" || after === "||" || before === "|") return false;
  return index === 0 || commands.every(({ operator = "&&" }) => operator === "&&" || operator === "|");
}

function removeQuotes(word: string): string {
  return word.replace(new RegExp(QUOTED, "g"), (quoted) =>
    quoted.startsWith("'") ? quoted.slice(1, -1) : quoted.slice(1, -1).replace(/\\(["$`\\])/g, "$1"),
  );
}

// The path is not normalised, because `link/..` is not the folder that holds the link.
const joinPath = (cwd: string, word: string): string => (path.isAbsolute(word) ? word : `${cwd}/${word}`);

/** Returns the words that the shell makes of one word, or undefined if that is not certain. */
function expandWord(view: View, cwd: string, word: string): string[] | undefined {
  if (!/[*?]/.test(word.replace(new RegExp(QUOTED, "g"), ""))) return [removeQuotes(word)];
  // In some shells `.*` matches `..`, and `**` spans folders.
  if (/["']|(^|\/)\.[^/]*[*?]|\*\*/.test(word)) return undefined;
  let found = [""];
  for (const part of word.split(/(?<=\/)/)) {
    const [pattern, slash] = part.endsWith("/") ? [part.slice(0, -1), "/"] : [part, ""];
    const listMatches = (start: string): string[] => {
      const folder = locateOnMachine(view, resolveDestination(view, joinPath(cwd, start)));
      const entries = fs.existsSync(`${folder}/`) ? listIfThere(folder) : [];
      return entries.filter((entry) => picomatch.isMatch(entry, pattern, { noextglob: true })).sort();
    };
    found = found.flatMap((start) =>
      (/[*?]/.test(part) ? listMatches(start) : [pattern]).map((name) => start + name + slash),
    );
  }
  return found.length > 0 ? found : [word];
}

/** The paths that a command reads, if it can do nothing else. A word that names no file is a pattern or a number. */
export function listPlainReads(line: string, view: View): string[] | undefined {
  const commands = splitCommands(line.trim()) ?? [];
  const paths = new Set<string>();
  let { cwd } = view;
  const findFiles = (words: string[]): string[] =>
    words
      .map((word) => resolveDestination(view, joinPath(cwd, word)))
      .filter((file) => fs.existsSync(locateOnMachine(view, file)));
  for (const [index, { words }] of commands.entries()) {
    const [name = "", ...written] = words;
    const expanded = written.map((word) => expandWord(view, cwd, word));
    if (!expanded.every((one) => one !== undefined)) return undefined;
    if (!Object.hasOwn(READERS, name) || !READERS[name]?.(expanded.flat())) return undefined;
    for (const files of name === "echo" ? [] : expanded.map(findFiles)) {
      for (const file of files) paths.add(files.length > MOST_FILES ? path.dirname(file) : file);
    }
    if (name !== "cd") continue;
    const folder = path.resolve(cwd, expanded[0]?.[0] ?? "");
    const isPlainFolder = findFiles([`${folder}/`])[0] === folder && fs.existsSync(`${locateOnMachine(view, folder)}/`);
    if (!isPlainFolder || !isCertainToRun(commands, index)) return undefined;
    cwd = folder;
  }
  if (commands.length === 0) return undefined;
  return paths.size > 0 ? [...paths] : [cwd];
}
