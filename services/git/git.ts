import { type ChildProcessWithoutNullStreams, spawn } from "node:child_process";
import { CannotGoOn } from "../../src/base/errors.js";
import { getInheritedEnvironment } from "../system/environment.js";
import { type GitObject, ObjectReader } from "./object-reader.js";

const SETTINGS = [
  // No hook and no monitor of the user's ever runs, and objects and refs are on disk before git returns (I1).
  "core.hooksPath=/dev/null",
  "core.fsmonitor=false",
  "core.fsync=objects,reference",
  "gc.auto=0",
  // A reftable has one lock for all refs, and by default git waits only a tenth of a second for it.
  "reftable.lockTimeout=5000",
  // What is given to git and read from it is UTF-8, whatever the user types in.
  "i18n.commitEncoding=UTF-8",
  "i18n.logOutputEncoding=UTF-8",
];
const TIMEOUT_MS = 30 * 60_000;

export interface GitOptions {
  input?: string | Uint8Array;
  env?: Record<string, string>;
  /** Receives standard output as it arrives. The output is then not kept in the result. */
  sink?: (chunk: Buffer) => void;
  timeoutMs?: number;
}

export interface GitResult {
  exit: number | null;
  stdout: Buffer;
  stderr: string;
}

/** Runs the git program in one folder and with one environment. */
export class Git {
  readonly #env: Record<string, string>;
  #reader?: ObjectReader;

  constructor(
    readonly cwd: string,
    env: Record<string, string> = {},
    /** Settings, as `KEY=VALUE`, that override the user's. */
    private readonly settings: readonly string[] = [],
  ) {
    this.#env = {
      ...getInheritedEnvironment(),
      GIT_TERMINAL_PROMPT: "0",
      GIT_OPTIONAL_LOCKS: "0",
      LANGUAGE: "en",
      ...env,
    };
  }

  #start(args: readonly string[], env: GitOptions["env"]): ChildProcessWithoutNullStreams {
    // git gets its own process group, so that Ctrl-C does not interrupt it while it saves work.
    const options = { cwd: this.cwd, env: { ...this.#env, ...env }, detached: true };
    const settings = [...SETTINGS, ...this.settings].flatMap((setting) => ["-c", setting]);
    return spawn("git", [...settings, ...args], options);
  }

  /** Reads a stored object by its id or as `TREE:PATH`. */
  readObject(name: string): Promise<GitObject | undefined> {
    if (!this.#reader || this.#reader.closed) {
      const child = this.#start(["cat-file", "--batch", "-z"], { GIT_NO_REPLACE_OBJECTS: "1" });
      this.#reader = new ObjectReader(child, TIMEOUT_MS);
    }
    return this.#reader.read(name);
  }

  /** Runs git and returns its result, even when the exit code is not zero. */
  tryRun(args: readonly string[], { input, env, sink, timeoutMs = TIMEOUT_MS }: GitOptions = {}): Promise<GitResult> {
    return new Promise((resolve, reject) => {
      const child = this.#start(args, env);
      const timer = setTimeout(() => stop(child), timeoutMs).unref();
      const [stdout, stderr] = [[] as Buffer[], [] as Buffer[]];
      child.stdout.on("data", sink ?? ((chunk: Buffer) => stdout.push(chunk)));
      child.stderr.on("data", (chunk: Buffer) => stderr.push(chunk));
      child.stdin.on("error", () => {}).end(input);
      child.on("error", ({ message }) =>
        reject(new CannotGoOn(`Cannot run git in ${this.cwd} (${message}). Is git installed?`)),
      );
      child.on("close", (exit) => {
        clearTimeout(timer);
        resolve({ exit, stdout: Buffer.concat(stdout), stderr: Buffer.concat(stderr).toString() });
      });
    });
  }

  async runForBytes(args: readonly string[], options?: GitOptions): Promise<Buffer> {
    const result = await this.tryRun(args, options);
    if (result.exit !== 0) throw createGitError(args, result);
    return result.stdout;
  }

  /** Runs git and returns its output without the last newline. */
  async run(args: readonly string[], options?: GitOptions): Promise<string> {
    return (await this.runForBytes(args, options)).toString().replace(/\n$/, "");
  }

  /** Works like `text`, but returns undefined if git fails. */
  async runOrUndefined(args: readonly string[]): Promise<string | undefined> {
    const { exit, stdout } = await this.tryRun(args);
    return exit === 0 ? stdout.toString().replace(/\n$/, "") : undefined;
  }
}

/** Stops git, and stops reading from it, because a signer or a filter that it started may keep its pipes open. */
function stop(child: ChildProcessWithoutNullStreams): void {
  child.kill();
  child.stdout.destroy();
  child.stderr.destroy();
}

const FILTER_CURE =
  "\nA filter that .gitattributes names could not be run. Make it work in the checkout that countersign was started in, for example with git-crypt unlock.";

export function createGitError(args: readonly string[], { stderr, exit }: GitResult): CannotGoOn {
  const cure = /(smudge|clean) filter \S+ failed/.test(stderr) ? FILTER_CURE : "";
  // A filter's command may hold a password (I12).
  const cause = stderr.replace(/external filter '.*'/g, "external filter");
  return new CannotGoOn(`git ${args[0]} failed: ${cause.trim().slice(-2000) || `exit ${exit}`}${cure}`);
}
