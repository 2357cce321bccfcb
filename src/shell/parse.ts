// Lists the programs that a shell line would start, without running any.
import type * as Bash from "unbash";
import { forEachChild, parse } from "unbash";
import {
  type ShellLine,
  type SimpleCommand,
  createGap,
  formatWord,
  getBaseName,
  hasGap,
  resolvePath,
} from "./command.js";
import { SHELLS, findInlineCode } from "./interpreters.js";
import { isAmong } from "./options.js";
import { predictOutput } from "./outputs.js";
import { ShellScope } from "./scope.js";
import { BREAK, type Expander, joinParts, joinWord, splitIntoArguments } from "./words.js";
import { listStarted } from "./wrappers.js";

const MOST_COMMANDS = 1000;
const MOST_NODES = 200_000;
const MOST_DEPTH = 24;
/** Past this many commands, a loop's body is read once rather than once for each value. */
const MOST_UNROLLED = 400;

/** What a command inherits from the constructs around it. */
interface Around extends Pick<SimpleCommand, "upstream" | "wrappers" | "background" | "redirects" | "input"> {
  scope: ShellScope;
  depth: number;
}

class TooComplex extends Error {}

class Walk implements ShellLine {
  readonly commands: SimpleCommand[] = [];
  error?: string;
  #nodes = 0;
  readonly #functions = new Map<string, Bash.Function>();
  readonly #uncalled = new Map<Bash.Function, Around>();
  /** The text that the line has written to files, in case it runs one. */
  readonly #files = new Map<string, string>();
  /** Commands that were read for a substitution, and so print nothing to the pipeline around it. */
  readonly #captured = new Set<SimpleCommand>();

  readLine(text: string): void {
    const around = { scope: new ShellScope(), depth: 0, upstream: [], wrappers: [], background: false, redirects: [] };
    this.#readNode(parse(text), around);
    // Functions that were never called are read too, because the agent's shell may persist and call them in a later
    // line.
    for (const [{ body }, where] of this.#uncalled) this.#readNode(body, where);
  }

  /** Reads a node, and returns the commands that were found in it. */
  #collectCommands(node: Bash.SyntaxNode, around: Around): SimpleCommand[] {
    const start = this.commands.length;
    this.#readNode(node, around);
    return this.commands.slice(start).filter((command) => !this.#captured.has(command));
  }

  #readNode(node: Bash.SyntaxNode, around: Around): void {
    if (++this.#nodes > MOST_NODES) throw new TooComplex();
    const enterSubshell = (): Around => ({ ...around, scope: around.scope.fork() });
    switch (node.type) {
      case "Script":
        this.error ??= node.errors?.[0]?.message;
        break;
      case "Command":
        return this.#readCommand(node, around);
      case "Statement":
        return this.#readNode(node.command, node.background ? { ...enterSubshell(), background: true } : around);
      case "Coproc":
        return this.#readNode(node.body, { ...enterSubshell(), background: true });
      case "Subshell":
        return this.#readNode(node.body, enterSubshell());
      case "Redirected":
        return this.#readNode(node.command, this.#applyRedirects(node.redirects, around));
      case "Pipeline": {
        if (node.commands.length < 2) break;
        let { upstream, input } = around;
        for (const stage of node.commands) {
          upstream = [...upstream, ...this.#collectCommands(stage, { ...enterSubshell(), upstream, input })];
          input = undefined;
        }
        return;
      }
      case "Function":
        this.#functions.set(node.name.value, node);
        return void this.#uncalled.set(node, enterSubshell());
      case "For":
        return this.#readFor(node, around);
      case "While": {
        const [only, ...more] = this.#collectCommands(node.clause, around);
        const constant = node.kind === "while" ? /^(true|:|sleep .*|\[ (1|true) \])$/ : /^false$/;
        const forever =
          only !== undefined && more.length === 0 && constant.test([only.program, ...only.args].join(" "));
        return this.#readLoop(node.body, around, forever);
      }
      case "ArithmeticFor":
        if (!node.test) return this.#readLoop(node.body, around, true);
        break;
      case "CommandExpansion":
      case "ProcessSubstitution":
      case "ArithmeticCommandExpansion":
        return void this.#substitute(node, around);
    }
    forEachChild(node, (child) => this.#readNode(child, around));
  }

  #readLoop(body: Bash.CompoundList, around: Around, forever: boolean): void {
    const commands = this.#collectCommands(body, around);
    if (!forever || commands.some(({ program }) => isAmong(program, "break exit return"))) return;
    for (const command of commands) command.endless = true;
  }

  #readFor({ name, wordlist, body }: Bash.For, around: Around): void {
    const expander = this.#createExpander(around);
    const values = wordlist?.flatMap((word) => splitIntoArguments(word, expander)) ?? around.scope.positional ?? [];
    for (const value of values.length > 0 ? values : [createGap()]) {
      const last = this.commands.length > MOST_UNROLLED;
      around.scope.set(name.value, last ? createGap() : value);
      this.#readNode(body, around);
      if (last) return;
    }
  }

  #createExpander(around: Around): Expander {
    return { variable: (name) => around.scope.get(name), substitute: (node) => this.#substitute(node, around) };
  }

  #substitute(node: Bash.SyntaxNode, around: Around): string {
    if (!("script" in node)) {
      this.#readNode(node, around);
      return createGap();
    }
    if (!node.script) {
      this.error ??= "a substitution cannot be read";
      return createGap();
    }
    // `>(…)` reads what the command writes, which for `tee` and its like is what the command reads.
    const upstream = node.type === "ProcessSubstitution" && node.operator === ">" ? around.upstream : [];
    const inner = { ...around, scope: around.scope.fork(), upstream, redirects: [], input: undefined };
    const found = this.#collectCommands(node.script, inner);
    for (const command of found) this.#captured.add(command);
    return this.#predictOutput(found);
  }

  /** What the last of these commands prints. */
  #predictOutput(commands: readonly SimpleCommand[]): string {
    const last = commands.at(-1);
    const speakers = commands.filter(
      (one) => !one.wraps && !isAmong(one.program, "cd") && !last?.upstream.includes(one),
    );
    // In `command -v a || command -v b`, either is a fair guess at the kind of program.
    const sole = speakers.length === 1 || speakers.every(({ program }) => isAmong(program, "command which"));
    const known = last && sole ? predictOutput(last) : undefined;
    return known?.trimEnd() ?? speakers.map((command) => createGap(this.commands.lastIndexOf(command))).join("");
  }

  #applyRedirects(written: readonly Bash.Redirection[], around: Around): Around {
    if (written.length === 0) return around;
    const expander = this.#createExpander(around);
    const redirects = [...around.redirects];
    let { input } = around;
    for (const one of written) {
      if (one.type === "HereDoc") {
        input = one.body.parts ? joinParts(one.body.parts, expander) : one.body.text;
      } else if (one.operator === "<" && one.target?.parts?.[0]?.type === "ProcessSubstitution") {
        input = this.#substitute(one.target.parts[0], around);
      } else if (one.target) {
        const text = joinWord(one.target, expander);
        if (one.type === "HereString") input = text;
        else if (!(one.operator.endsWith("&") && /^(\d*-?)$/.test(text)))
          redirects.push({ path: resolvePath(around.scope.cwd, text), writes: one.operator.includes(">") });
      }
    }
    return { ...around, redirects, input };
  }

  #readCommand(node: Bash.Command, around: Around): void {
    const expander = this.#createExpander(around);
    const evaluateAssignment = ({ name, value, append }: Bash.Assignment): string => {
      const before = append ? (around.scope.get(name) ?? createGap(name)) : "";
      if (value.type === "Word") return `${name}=${before}${joinWord(value, expander)}`;
      const elements = value.elements.flatMap((word) => splitIntoArguments(word, expander));
      return `${name}=${[before, ...elements].filter(Boolean).join(BREAK)}`;
    };
    const words = [...node.prefix, ...(node.name ? [node.name] : []), ...node.args].flatMap((part) =>
      part.type === "Assignment"
        ? evaluateAssignment(part)
        : part.type === "Word"
          ? splitIntoArguments(part, expander)
          : [],
    );
    this.#start(words, this.#applyRedirects(node.redirects, around));
  }

  #start(words: string[], around: Around): void {
    if (this.commands.length >= MOST_COMMANDS || around.depth > MOST_DEPTH) throw new TooComplex();
    const { scope, upstream, wrappers, background, redirects, input } = around;
    const first = words.findIndex((word) => !/^\w+=/.test(word));
    const assignments = first < 0 ? words : words.slice(0, first);
    const [path = "", ...args] = words.slice(assignments.length);
    const env = Object.fromEntries(assignments.map((word) => word.split(/=(.*)/s, 2) as [string, string]));
    const inherited = { cwd: scope.cwd, redirects, input, upstream, wrappers, background };
    const command = {
      program: this.#resolveProgram(path, around),
      path,
      args,
      env,
      ...inherited,
      wraps: false,
      endless: false,
    };
    this.commands.push(command);

    const readInput = (): string => input ?? this.#predictOutput(upstream);
    const declared = this.#functions.get(path);
    if (declared && wrappers.at(-1) !== "command") return this.#readCall(command, declared, around);
    scope.apply(command, readInput);
    this.#noteFiles(command);
    const script = this.#findWrittenScript(command);
    for (const started of script ?? listStarted(command, readInput)) {
      const own = isAmong(command.program, "eval source . command builtin") ? scope : scope.fork();
      if (own !== scope) for (const [name, value] of Object.entries(env)) own.set(name, value);
      if (started.folder !== undefined) own.cwd = resolvePath(own.cwd, started.folder);
      const inner = { ...around, scope: own, depth: around.depth + 1, wrappers: [...wrappers, command.program] };
      if ("words" in started) this.#start(started.words, inner);
      // Code that another command prints, as in `eval "$(pyenv init -)"`, cannot be read. Rules look at its source.
      else if (!/^(⟦\d+⟧|\s)*$/.test(started.script)) {
        if (own !== scope) own.positional = started.args;
        const consumed = findInlineCode(command)?.from === "input";
        this.#readNode(parse(started.script), consumed ? { ...inner, input: undefined, upstream: [] } : inner);
      } else continue;
      command.wraps = true;
    }
  }

  #readCall(command: SimpleCommand, declared: Bash.Function, around: Around): void {
    const { scope } = around;
    const outer = scope.positional;
    this.#uncalled.delete(declared);
    command.wraps = true;
    scope.positional = command.args;
    this.#readNode(declared.body, { ...around, depth: around.depth + 1 });
    scope.positional = outer;
  }

  #resolveProgram(path: string, { scope }: Around): string {
    const name = getBaseName(path);
    if (!hasGap(name)) return name;
    // By convention, variables such as `$PYTHON` and `$CC` hold the program that they are named after.
    const customary = /^⟦(PYTHON|PIP|NODE|NPM|GO|CARGO|MAKE|GIT|DOCKER|CC|CXX)3?(_BIN)?⟧$/.exec(name)?.[1];
    if (customary) return customary.toLowerCase();
    // `./build/$target` is one of the project's own programs, whichever it is.
    const local = path.includes("/") && !hasGap(path.slice(0, 1)) && resolvePath(scope.cwd, path).startsWith(scope.cwd);
    if (!local) this.error ??= `the name of the program ${formatWord(path)} is known only once the line runs`;
    return name;
  }

  #noteFiles(command: SimpleCommand): void {
    const text = isAmong(command.program, "cat echo printf") ? predictOutput(command) : undefined;
    for (const { path, writes } of command.redirects) if (writes && text !== undefined) this.#files.set(path, text);
  }

  /** A shell script that this very line wrote, and now runs. */
  #findWrittenScript(command: SimpleCommand): [{ script: string; args: string[]; folder?: undefined }] | undefined {
    if (this.#files.size === 0) return undefined;
    const code = isAmong(command.program, `${SHELLS} source .`) ? findInlineCode(command) : undefined;
    const [file, args] = code?.from === "file" ? [code.file, code.args] : [command.path, command.args];
    const script = code || file.includes("/") ? this.#files.get(resolvePath(command.cwd, file)) : undefined;
    return script === undefined || (!code && /^#!(?!.*sh\b)/.test(script)) ? undefined : [{ script, args }];
  }
}

/** The simple commands of a line of Bash, with those inside substitutions, wrappers and nested shells. Never throws. */
export function parseShell(readLine: string): ShellLine {
  const walk = new Walk();
  try {
    walk.readLine(readLine);
  } catch (error) {
    if (!(error instanceof TooComplex || error instanceof RangeError)) throw error;
    walk.error ??= "it has too many commands, or nests too deeply";
  }
  return { commands: walk.commands, error: walk.error };
}
