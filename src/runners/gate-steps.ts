// Lists the programs that a gate starts, in order, through package scripts, make targets and shell scripts.
import { posix } from "node:path";
import { quoteForShell } from "../base/text/escape.js";
import { START, type SimpleCommand, formatWord, hasGap } from "../shell/command.js";
import { parseShell } from "../shell/parse.js";
import { RUNNERS, startsRunner } from "./index.js";
import { listRecipeLines } from "./make-recipes.js";
import type { TestRunner } from "./runner.js";

export interface GateStep {
  text: string;
  /** The test runner that the step is. */
  runner?: TestRunner;
  /** It may start tests, or several steps, in a way that cannot be followed. */
  unclear?: boolean;
  /** The runner is told to leave something out after a failure. */
  stopsEarly?: boolean;
}

/** Reads a file of the tree, by its path from the root. */
export type ReadFile = (path: string) => string | undefined;

const MOST_FOLLOWED = 100;
/** Programs that start several commands, or one command several times. */
const LAUNCHERS =
  /^(xargs|parallel|find|trap|concurrently|hyperfine|turbo|nx|lerna|run-[sp]|npm-run-all|tox|nox|just|task|rake|composer)$/;
const LOOP = /\b(for|while|until)\s[^]*\bdo\s/;
const FOLDER_FLAG = /^(-C|--prefix|--cwd|--dir|--directory)$/;
const HARMLESS_FLAG = /^(-s|--silent|--if-present|--no-print-directory)$/;

/** Splits a launcher's arguments. It is undefined if a flag may change what is run. */
function readArguments(args: readonly string[], folder: string): { words: string[]; folder: string } | undefined {
  const all = args.flatMap((word) => word.split(/(?<=^--[\w-]+)=/));
  const words: string[] = [];
  for (let index = 0; index < all.length; index++) {
    const word = all[index] ?? "";
    if (word === "--") return { words: [...words, ...all.slice(index + 1)], folder };
    if (FOLDER_FLAG.test(word)) folder = posix.join(folder, all[++index] ?? "");
    else if (!word.startsWith("-")) words.push(word);
    else if (!HARMLESS_FLAG.test(word)) return undefined;
  }
  return { words, folder };
}

function readScripts(manifest = ""): Record<string, unknown> {
  try {
    return { ...(JSON.parse(manifest.trim()) as { scripts?: object }).scripts };
  } catch {
    return {};
  }
}

class StepFinder {
  #followed = 0;

  constructor(readonly read: ReadFile) {}

  followShell(text: string, folder: string): GateStep[] {
    const { commands, error } = parseShell(text);
    if (error !== undefined || LOOP.test(text) || ++this.#followed > MOST_FOLLOWED) return [{ text, unclear: true }];
    return commands.flatMap((command) => this.#followCommand(command, folder));
  }

  #followCommand(command: SimpleCommand, start: string): GateStep[] {
    const { program, args, cwd, upstream, wrappers } = command;
    const text = formatWord([program, ...args].join(" "));
    // These only pass on what the step before them prints, and they run whether it fails or not.
    if (command.wraps || (upstream.length > 0 && /^(tee|cat|tail)$/.test(program))) return [];
    if ([program, ...wrappers].some((name) => LAUNCHERS.test(name)) || command.background || hasGap(cwd))
      return [{ text, unclear: true }];
    const folder = posix.join(start, posix.relative(START, cwd));

    const runner = RUNNERS.find(({ invocation }) => invocation?.test(text));
    if (runner) {
      const { pattern, files = [] } = runner.stopsEarly ?? {};
      const settings = [text, ...files.map((file) => this.read(posix.join(folder, file)) ?? "")];
      return [{ text, runner, stopsEarly: settings.some((one) => pattern?.test(one)), unclear: upstream.length > 0 }];
    }
    const isPackageManager = /^(npm|pnpm|yarn|bun)$/.test(program) || (program === "node" && args[0] === "--run");
    if (isPackageManager) return this.#followPackageScript(command, folder) ?? [{ text, unclear: true }];
    if (/^g?make$/.test(program)) return this.#followMake(args, folder) ?? [{ text, unclear: true }];
    return this.#followFile(command, text, folder);
  }

  #followPackageScript({ program, args }: SimpleCommand, start: string): GateStep[] | undefined {
    if (/^(ci|install|i)$/.test(args[0] ?? "")) return [{ text: [program, ...args].join(" ") }];
    const call = readArguments(program === "node" ? args.slice(1) : args, start);
    // `bun test` is Bun's own runner, whatever the scripts say.
    if (!call || (program === "bun" && call.words[0] === "test")) return undefined;
    const [given = "", ...passed] = call.words.slice(/^run(-script)?$/.test(call.words[0] ?? "") ? 1 : 0);
    const name = given === "t" ? "test" : given;
    const scripts = readScripts(this.read(posix.join(call.folder, "package.json")));
    const script = scripts[name];
    if (typeof script !== "string") return undefined;
    const bodies = [scripts[`pre${name}`], [script, ...passed.map(quoteForShell)].join(" "), scripts[`post${name}`]];
    return bodies.flatMap((body) => (typeof body === "string" ? this.followShell(body, call.folder) : []));
  }

  #followMake(args: readonly string[], start: string): GateStep[] | undefined {
    const call = readArguments(args, start);
    if (!call) return undefined;
    const names = ["GNUmakefile", "makefile", "Makefile"];
    const [makefile] = names.flatMap((name) => this.read(posix.join(call.folder, name)) ?? []);
    const lines = makefile === undefined ? undefined : listRecipeLines(makefile, call.words);
    return lines?.flatMap((line) => this.followShell(line, call.folder));
  }

  /** Follows a shell script of the project. A script in another language is unclear if it mentions a runner. */
  #followFile({ program, path, args }: SimpleCommand, text: string, folder: string): GateStep[] {
    const isShell = /^((ba|da|z)?sh|source|\.)$/.test(program);
    const isInterpreter = isShell || /^(node|tsx|python[\d.]*|ruby|perl|php)$/.test(program);
    const file = isInterpreter ? args.find((word) => !word.startsWith("-")) : path.includes("/") ? path : undefined;
    const script = file === undefined ? undefined : this.read(posix.join(folder, file));
    if (script === undefined) return [{ text, unclear: isShell }];
    if (isShell || /^#!.*\b(ba|da|z)?sh\b/.test(script)) return this.followShell(script, folder);
    return [{ text, unclear: startsRunner(script) || /--test\b|node:test/.test(script) }];
  }
}

export function listGateSteps(command: string, read: ReadFile): GateStep[] {
  return new StepFinder(read).followShell(command, ".");
}
