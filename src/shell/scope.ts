// Tracks the shell's working folder and variables while a line is read.
import { HOME, START, type SimpleCommand, createGap, resolvePath } from "./command.js";
import { Options } from "./options.js";
import { BREAK } from "./words.js";

const ALWAYS_SET = new Map([
  ["HOME", HOME],
  ["TMPDIR", "/tmp"],
  ["SHELL", "/bin/bash"],
  ["XDG_CONFIG_HOME", `${HOME}/.config`],
  ["XDG_CACHE_HOME", `${HOME}/.cache`],
  ["GOPATH", `${HOME}/go`],
  ["CARGO_HOME", `${HOME}/.cargo`],
  ["KUBECONFIG", `${HOME}/.kube/config`],
]);

export class ShellScope {
  cwd = START;
  /** The arguments of the script or function, once they are known. */
  positional?: string[];
  #before = createGap();
  #stack: string[] = [];
  #variables = new Map<string, string>();

  /** The scope of a subshell, whose changes are its own. */
  fork(): ShellScope {
    const child = Object.assign(new ShellScope(), { cwd: this.cwd, positional: this.positional });
    child.#before = this.#before;
    child.#stack = [...this.#stack];
    child.#variables = new Map(this.#variables);
    return child;
  }

  get(name: string): string | undefined {
    if (name === "PWD") return this.cwd;
    if (name === "OLDPWD") return this.#before;
    if (name === "@" || name === "*") return this.positional?.join(BREAK);
    if (/^[1-9]$/.test(name)) return this.positional?.[Number(name) - 1];
    return this.#variables.get(name) ?? ALWAYS_SET.get(name);
  }

  set(name: string, value: string): void {
    this.#variables.set(name, value);
  }

  /** Does what a builtin would do to the shell itself. */
  apply({ program, args, env }: SimpleCommand, input: () => string): void {
    const readOperands = (): string[] => new Options(args, program === "read" ? "-d -p -n -t -u" : "").operands;
    switch (program) {
      case "":
        return Object.entries(env).forEach(([name, value]) => this.set(name, value));
      case "pushd":
        this.#stack.push(this.cwd);
        return this.#enter(readOperands()[0] ?? createGap());
      case "popd":
        return this.#enter(this.#stack.pop() ?? createGap());
      case "cd":
        return this.#enter(args[0] === "-" ? this.#before : (readOperands()[0] ?? HOME));
      case "shift":
        this.positional = this.positional?.slice(Number(args[0]) || 1);
        return;
      case "read":
        return readOperands().forEach((name) => this.set(name, input().split("\n")[0] || createGap()));
      case "export":
      case "local":
      case "declare":
      case "readonly":
      case "typeset":
        for (const word of args) {
          const name = /^\w+(?==)/.exec(word)?.[0];
          if (name) this.set(name, word.slice(name.length + 1));
        }
    }
  }

  #enter(folder: string): void {
    [this.#before, this.cwd] = [this.cwd, resolvePath(this.cwd, folder)];
  }
}
