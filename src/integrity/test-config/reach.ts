// Follows a gate's command through package scripts, make targets and shell scripts, to find what it runs.
import { posix } from "node:path";
import { startsRunner } from "../../runners/index.js";
import { START, type SimpleCommand, hasGap, listSourceCommands, resolvePath } from "../../shell/command.js";
import { parseShell } from "../../shell/parse.js";
import { getFolder, isShellScript } from "../roles.js";
import { makeBlocks, readScripts } from "./manifests.js";

export interface Reach {
  /** Files that are run as programs. */
  programs: Set<string>;
  /** Files that a test runner is told to load, such as its config. */
  loaded: Set<string>;
  /** Every path that a command names. */
  named: Set<string>;
  /** Package scripts and make targets, by name. */
  entries: Set<string>;
  /** The make targets that one side of the change does not declare `.PHONY`. */
  unphony: Set<string>;
  /** The gate and every command that it leads to. */
  commands: string[];
}

/** A file's text on each side of the change that has it, so that a command which was taken out is followed too. */
type Versions = (path: string) => string[];

const INTERPRETER = /^(\.|source|(ba|da|z)?sh|node|tsx|ts-node|python[\d.]*|bats|ruby|perl)$/;
const LOADING_FLAG = /^(-c|-r|--(config|require|import|loader|file|setup\w*|test-reporter|rcfile))$/;
const MAKEFILES = ["GNUmakefile", "makefile", "Makefile", "justfile"];
const MOST_COMMANDS = 200;

/** A command's arguments, and how to turn one into a path from the repository's root. */
interface Call {
  args: string[];
  /** The arguments that are not flags. */
  plain: string[];
  resolve: (word: string) => string;
  /** The folder that it works in, after a flag such as `-C`. */
  where: string;
}

class Follower implements Reach {
  readonly programs = new Set<string>();
  readonly loaded = new Set<string>();
  readonly named = new Set<string>();
  readonly entries = new Set<string>();
  readonly unphony = new Set<string>();
  readonly commands: string[] = [];
  readonly #seen = new Set<string>();

  constructor(readonly versions: Versions) {}

  follow(text: string, folder: string): void {
    if (this.#seen.has(`${folder}\0${text}`) || this.#seen.size >= MOST_COMMANDS) return;
    this.#seen.add(`${folder}\0${text}`);
    this.commands.push(text);
    const line = parseShell(text);
    // A program whose output another one examines is under test, and no part of the test config.
    const examined = new Set(
      line.commands.flatMap(({ program, args, upstream }) =>
        /^(tee|cat|tail|echo|printf)$/.test(program) ? [] : [...upstream, ...listSourceCommands(line, args.join(" "))],
      ),
    );
    for (const command of line.commands) this.#followCommand(command, folder, examined.has(command));
  }

  #followCommand(
    { program, path, args: words, cwd, redirects }: SimpleCommand,
    folder: string,
    examined: boolean,
  ): void {
    const resolve = (word: string): string => {
      const absolute = resolvePath(hasGap(cwd) ? START : cwd, word.replace(/::.*/, ""));
      // `$ROOT/check.sh` still ends in a path that can be tried.
      return posix.join(folder, hasGap(absolute) ? absolute.replace(/.*⟧\/?/, "") : posix.relative(START, absolute));
    };
    const args = words.flatMap((word) => word.split(/(?<=^--[\w-]+)=/));
    const plain = args.filter((word) => !word.startsWith("-"));
    const elsewhere = args.findIndex((word) => /^(-C|--prefix|--cwd|--dir)$/.test(word));
    const call = { args, plain, resolve, where: resolve(elsewhere < 0 ? "." : (args[elsewhere + 1] ?? ".")) };
    for (const word of [path, ...plain, ...redirects.map((redirect) => redirect.path)]) this.named.add(resolve(word));

    if (path.includes("/") && !examined) this.#run(resolve(path), folder);
    if (
      !examined &&
      INTERPRETER.test(program) &&
      plain[0] &&
      !args.some((word) => /^(--test|--check|-[mcpn])$/.test(word))
    ) {
      this.#run(resolve(plain[0]), folder);
    }
    for (const [index, word] of startsRunner([program, ...args].join(" ")) ? args.entries() : []) {
      if (LOADING_FLAG.test(word)) this.loaded.add(resolve(args[index + 1] ?? ""));
    }
    if (/^(npm|pnpm|yarn|bun|run-[sp]|npm-run-all)$/.test(program) || args.includes("--run")) this.#followScripts(call);
    if (/^(g?make|just)$/.test(program)) this.#followTargets(call);
  }

  #run(path: string, folder: string): void {
    this.programs.add(path);
    for (const text of this.versions(path)) if (isShellScript(path, text)) this.follow(text, folder);
  }

  #followScripts({ plain, where }: Call): void {
    const names = plain
      .map((name) => (name === "t" ? "test" : name))
      .flatMap((name) => [name, `pre${name}`, `post${name}`]);
    const wanted = (script: string): boolean =>
      names.some((name) => (name.endsWith("*") ? script.startsWith(name.replace(/\*+$/, "")) : script === name));
    for (const name of names) this.entries.add(name);
    for (const manifest of this.versions(posix.join(where, "package.json"))) {
      for (const [script, body] of Object.entries(readScripts(manifest))) {
        if (!wanted(script)) continue;
        this.entries.add(script);
        this.follow(body, where);
      }
    }
  }

  #followTargets({ args, where }: Call): void {
    const targets = args.filter((word, index) => !/^-|=|^\d+$/.test(word) && !/^-[Cf]$/.test(args[index - 1] ?? ""));
    const chosen = args.includes("-f") ? [args[args.indexOf("-f") + 1] ?? ""] : MAKEFILES;
    for (const file of chosen.map((name) => posix.join(where, name))) {
      for (const makefile of this.versions(file)) {
        for (const line of this.#listRecipes(makefile, targets)) this.follow(line, getFolder(file));
      }
    }
  }

  /** The lines of these targets' recipes and of all they need, as a shell would get them. */
  #listRecipes(makefile: string, targets: readonly string[]): string[] {
    const parts = makeBlocks(makefile);
    const rules = parts.filter(({ kind }) => kind === "rule");
    const valueOf = (name: string): string | undefined =>
      parts.findLast(({ kind, names }) => kind === "variable" && names[0] === name)?.text.replace(/^[^=]*=\s*/, "");
    const expanded = (text: string): string =>
      text.replace(/\$\$|\$[({](\w+)[)}]/g, (all, name?: string) =>
        name === undefined ? "$" : name === "MAKE" ? "make" : (valueOf(name) ?? all),
      );
    const wanted = new Set(targets.length > 0 ? targets : rules.find(({ names }) => !names[0]?.startsWith("."))?.names);
    const phony = rules.flatMap(({ names, text }) => (names[0] === ".PHONY" ? expanded(text).split(/[\s:]+/) : []));
    const lines: string[] = [];
    for (const target of wanted) {
      this.entries.add(target);
      if (!phony.includes(target)) this.unphony.add(target);
      for (const { text } of rules.filter(({ names }) => names.includes(target))) {
        const [head = "", ...recipe] = expanded(text).replaceAll("\\\n", " ").split("\n");
        for (const needed of head.replace(/^[^:]*:+/, "").match(/[^\s|;]+/g) ?? []) wanted.add(needed);
        lines.push(...recipe.map((line) => line.replace(/^\s*[@+-]*/, "")));
      }
    }
    return lines;
  }
}

export function findReach(gates: readonly string[], versions: Versions): Reach {
  const follower = new Follower(versions);
  for (const gate of gates) follower.follow(gate, "");
  return follower;
}
