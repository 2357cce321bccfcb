// Starts an agent or a command so that it ends on time, leaves no process behind, and cannot flood memory.
import { once } from "node:events";
import path from "node:path";
import { execa } from "execa";
import { CannotGoOn } from "../../src/base/errors.js";
import { LIMITS } from "../../src/base/limits.js";
import { toOneLine } from "../../src/base/text/escape.js";
import type { Place, Sandbox } from "../sandbox/layout.js";
import { knownSecrets, mask } from "../secrets/known.js";
import { explainUnsafeCommand, findBash } from "../system/bash.js";
import { findProgram } from "../system/environment.js";
import { requireSpace } from "../system/space.js";
import { setAwakeTimeout } from "./awake-timeout.js";
import { encloseInGroup, encloseInSandbox } from "./enclosure.js";
import { createLineSplitter, shareTime } from "./lines.js";
import { nameMarkVariable } from "./marked-processes.js";
import { KeptOutput } from "./output.js";
import { takeSlot } from "./slots.js";
import { OWN_MARK } from "./watchdog.js";

/** Where a job's processes run, and what ends them. */
export interface LaunchOptions extends Place {
  /** Identifies every process that is started with these options; see `reap`. */
  mark: string;
  slot: number;
  env: Record<string, string>;
  /** Absent when processes run without a sandbox. */
  sandbox?: Sandbox;
  timeoutMs: number;
  signal: AbortSignal;
  /** Receives each chunk of output as it comes, masked. */
  onOutput?: (stream: "stdout" | "stderr", chunk: Buffer) => void;
}

export interface Program {
  argv: readonly string[];
  env?: Record<string, string>;
  /**
   * The paths that it may write, and read, in the sandbox besides those that the launch options allow. They must exist.
   */
  writable?: readonly string[];
  readable?: readonly string[];
}

export interface ProcessResult {
  /** The exit code, or null when a signal ended the process. */
  exit: number | null;
  timedOut: boolean;
  /** The start and the end of standard output and standard error. */
  output: string;
  ms: number;
}

export interface Child {
  /** Yields standard output line by line. Call it right after the launch, or not at all. */
  lines(): AsyncIterable<string>;
  write(text: string): void;
  closeInput(): void;
  /** Gives the process some time to exit by itself, and then ends it. */
  stop(graceMs: number): Promise<ProcessResult>;
  /** Resolves once neither it nor anything that it started is left. */
  ended: Promise<ProcessResult>;
}

/** How long a process has between SIGTERM and SIGKILL. */
const TERMINATION_MS = 500;

export function launch(program: Program, options: LaunchOptions): Child {
  options.signal.throwIfAborted();
  const slot = takeSlot(options.slot);
  try {
    const child = startProcess(program, { ...options, slot: slot.number });
    // Whoever awaits the end gets its error. Until then it must not count as unhandled.
    child.ended.then(slot.release, slot.release);
    return child;
  } catch (error) {
    slot.release();
    throw error;
  }
}

function startProcess(program: Program, options: LaunchOptions): Child {
  const [name = "", ...args] = program.argv;
  const { sandbox } = options;
  const marks = { [nameMarkVariable(options.mark)]: "1", [nameMarkVariable(OWN_MARK)]: "1" };
  const own = { PWD: options.cwd, COUNTERSIGN_CHECKOUT: options.tree, COUNTERSIGN_SLOT: `${options.slot}`, ...marks };
  const env: Record<string, string> = { ...options.env, ...program.env, ...own };
  // The program is looked up in the user's PATH, because the PATH of the launch options may lead into a checkout that
  // an agent has written.
  const file = findProgram(name.includes("/") ? path.resolve(options.tree, name) : name, program.env?.PATH);
  if (file === undefined) throw createStartError(name, "there is no such program");
  const argv = [path.resolve(file), ...args];
  const enclosure = sandbox
    ? encloseInSandbox(argv, widenSandbox(sandbox, program), env)
    : encloseInGroup(argv, options.mark);

  const started = performance.now();
  const [first = "", ...rest] = enclosure.argv;
  const child = execa(first, rest, {
    cwd: options.tree,
    env,
    extendEnv: false,
    detached: true,
    buffer: false,
    reject: false,
    stdio: ["pipe", "pipe", "pipe", ...enclosure.morePipes],
  });
  const held = child.pid === undefined ? undefined : enclosure.hold(child, child.pid);
  const output = new KeptOutput();
  // Output is masked before it is cut, because a cut could leave half a secret that nothing recognises (I12).
  const collectors = (["stdout", "stderr"] as const).map((stream) => {
    const maskChunk = knownSecrets.createStreamMask();
    const collect = (chunk?: Buffer): void => {
      const masked = maskChunk(chunk);
      output.add(masked);
      options.onOutput?.(stream, masked);
    };
    child[stream].on("data", collect);
    return collect;
  });

  const timers: (() => void)[] = [];
  let [timedOut, exited] = [false, false];
  const schedule = (ms: number, action: () => void): void => void (exited || timers.push(setAwakeTimeout(ms, action)));
  const terminate = (): void => {
    held?.signal("SIGTERM");
    schedule(TERMINATION_MS, () => held?.signal("SIGKILL"));
  };
  schedule(options.timeoutMs, () => {
    timedOut = true;
    terminate();
  });
  options.signal.addEventListener("abort", terminate);

  async function end(): Promise<ProcessResult> {
    const [code] = held ? ((await once(child, "exit")) as [number | null]) : [null];
    const ms = Math.round(performance.now() - started);
    exited = true;
    timers.forEach((cancel) => cancel());
    options.signal.removeEventListener("abort", terminate);
    const exit = await held?.clear(code);
    // A process that escaped may still hold the pipes open.
    const hangUp = setAwakeTimeout(LIMITS.exitGraceMs, () =>
      [child.stdout, child.stderr].forEach((stream) => stream.destroy()),
    );
    const { originalMessage } = await child;
    hangUp();
    for (const collect of collectors) collect();
    const text = output.toText();
    requireSpace(options.tree, exit === 0 ? "" : text);
    if (exit === undefined)
      throw createStartError(name, held ? toOneLine(text) : (originalMessage ?? "the system refused"));
    return { exit, timedOut, output: text, ms };
  }
  const ended = end();

  return {
    ended,
    lines() {
      const lines = child.stdout.pipe(createLineSplitter(mask));
      child.stdout.once("close", () => lines.end());
      lines.once("close", () => child.stdout.unpipe(lines).resume());
      return shareTime(lines);
    },
    write(text) {
      // A child that keeps asking but never reads the answers must not fill our memory with them (I11).
      if (child.stdin.writable && child.stdin.writableLength < LIMITS.agentLineBytes) child.stdin.write(text);
    },
    closeInput: () => void child.stdin.end(),
    stop(graceMs) {
      schedule(graceMs, terminate);
      return ended;
    },
  };
}

function widenSandbox(sandbox: Sandbox, { writable = [], readable = [] }: Program): Sandbox {
  return { ...sandbox, writable: [...sandbox.writable, ...writable], readable: [...sandbox.readable, ...readable] };
}

function createStartError(name: string, cause: string): CannotGoOn {
  return new CannotGoOn(
    `Cannot start ${name}: ${cause}. Install it, or mend the command in the config and use resume --reload.`,
  );
}

/** Runs a plan's command. A failure anywhere in a pipeline, or on any line, fails it. */
export async function runShell(command: string, options: LaunchOptions): Promise<ProcessResult> {
  const danger = explainUnsafeCommand(command);
  if (danger) throw new CannotGoOn(danger);
  // With a socket as its input, which is what Node's pipes are, bash would read the user's ~/.bashrc.
  const child = launch({ argv: [findBash()?.file ?? "bash", "--norc", "-eo", "pipefail", "-c", command] }, options);
  child.closeInput();
  return child.ended;
}

/** Describes how a process ended, such as "exited 3". */
export function describeExit({ exit, timedOut }: ProcessResult): string {
  return timedOut ? "ran out of time" : exit === null ? "was killed by a signal" : `exited ${exit}`;
}
