// The paths that a command writes to or removes, as far as its arguments name them.
import { resolvePath } from "../../shell/command.js";
import { indexByName, isAmong } from "../../shell/options.js";
import { predictFoundPaths } from "../../shell/outputs.js";
import { findSnippet } from "../../shell/snippets.js";
import type { Invocation } from "../../shell/tools.js";
import { isDryRun } from "./rule.js";

type Paths = (command: Invocation) => string[];

export const isRemote = (word: string): boolean => /^([\w.@⟦⟧-]+:|\w+:\/\/)/.test(word);

const pickAll: Paths = ({ words }) => words;
const pickOption =
  (names: string): Paths =>
  ({ options }) =>
    options.getValues(names);
const pickDestination: Paths = ({ options, words }) => {
  const folder = options.getValues("-t --target-directory");
  return folder.length > 0 ? folder : words.slice(1).slice(-1);
};
const pickAfterMode: Paths = ({ words, args }) => (/^-[rwx]+$/.test(args[0] ?? "") ? words : words.slice(1));

/** The letters of `tar xzf` or `tar -xzf`, and its archive. */
export function readTarMode({ args, options, words }: Invocation): { letters: string; archive?: string } {
  const old = /^[a-zA-Z]+$/.test(args[0] ?? "");
  const letters = old
    ? (args[0] ?? "")
    : `${options.has("-x --extract") ? "x" : ""}${options.has("-c --create") ? "c" : ""}`;
  return { letters, archive: old && letters.includes("f") ? words[1] : options.getValue("-f --file") };
}

const REMOVED = indexByName<Paths>({
  "rm rmdir unlink shred rimraf trash del-cli": pickAll,
  mv: (command) => (command.options.has("-t --target-directory") ? command.words : command.words.slice(0, -1)),
  find: (command) => (command.args.includes("-delete") ? predictFoundPaths(command) : []),
});

const WRITTEN = indexByName<Paths>({
  "tee touch mkdir truncate mkfifo sponge virtualenv venv": pickAll,
  "cp mv ln": pickDestination,
  install: (command) => (command.options.has("-d") ? command.words : pickDestination(command)),
  "rsync scp": ({ words }) =>
    words
      .slice(1)
      .slice(-1)
      .filter((word) => !isRemote(word)),
  "chmod chown chgrp chattr": pickAfterMode,
  dd: ({ words }) => words.flatMap((word) => (word.startsWith("of=") ? word.slice(3) : [])),
  sed: ({ options, words }) =>
    options.has("-i --in-place") ? words.filter(Boolean).slice(options.has("-e -f --expression") ? 0 : 1) : [],
  perl: ({ args, words }) => (args.some((word) => /^-[0a-z]*i/.test(word)) ? words : []),
  tar(command) {
    const { letters, archive } = readTarMode(command);
    if (letters.includes("x")) return [command.options.getValue("-C --directory") ?? "."];
    return letters.includes("c") && archive !== undefined ? [archive] : [];
  },
  unzip: pickOption("-d"),
  zip: ({ words }) => words.slice(0, 1),
  patch: ({ options, words }) => [...options.getValues("-d --directory -o"), ...words.slice(0, 1)],
  curl: pickOption("-o --output --output-dir"),
  wget: pickOption("-O --output-document -P --directory-prefix"),
  "go cc gcc g++ clang clang++ rustc sort": pickOption("-o"),
  cargo: pickOption("--target-dir"),
  openssl: pickOption("-out -keyout"),
  git: ({ words, options }) => (words[0] === "clone" ? words.slice(2).slice(-1) : options.getValues("--output")),
  "ssh-keygen": ({ options }) => (options.has("-t") ? [options.getValue("-f") ?? "~/.ssh"] : []),
  "prettier eslint": ({ options, words }) => (options.has("-w --write --fix") ? words : []),
});

const REMOVES_IN_CODE = /\b(rmtree|rmSync|rmdirSync|unlinkSync|os\.(remove|unlink))\(\s*§\d+\s*[,)]/g;
const WRITES_IN_CODE = /\b(writeFileSync|appendFileSync)\(\s*§\d+\s*,/g;

const findPathsInCode = (command: Invocation, calls: RegExp): string[] =>
  findSnippet(command)?.findStrings(calls).flat() ?? [];

export function listRemovedPaths(command: Invocation): string[] {
  return (REMOVED.get(command.tool)?.(command) ?? findPathsInCode(command, REMOVES_IN_CODE))
    .filter(Boolean)
    .map((file) => resolvePath(command.cwd, file));
}

export function listOverwrittenPaths(command: Invocation): string[] {
  const { tool, args, cwd, redirects } = command;
  const named = isDryRun(command) ? [] : (WRITTEN.get(tool)?.(command) ?? findPathsInCode(command, WRITES_IN_CODE));
  const outputs = args.flatMap((word, index) => {
    const [name, value = args[index + 1]] = word.startsWith("--out") ? word.split("=") : [];
    return isAmong(name, "--outDir --outdir --out-dir --outfile --outFile") && !command.wraps ? (value ?? []) : [];
  });
  const files = [...named, ...outputs].filter((file) => file !== "-").map((file) => resolvePath(cwd, file));
  return [...files, ...redirects.flatMap(({ path, writes }) => (writes ? path : []))];
}
