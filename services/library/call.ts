// Does one library call in a process of its own. So the caller's output, folder and signal handlers are never touched,
// a user's config runs elsewhere, two calls share no state, and nothing is left running when the call settles.
import { fork } from "node:child_process";
import { EXIT, describeError } from "../../src/base/errors.js";
import { locateInPackage } from "../system/installed.js";
import type { CallMessage, CallOutcome, LibraryCall } from "./messages.js";
import type { CallError, RunArguments } from "./types.js";

const PROGRAM = locateInPackage("dist/bin/library-call.js");
const KEPT_STDERR_CHARS = 4000;
/** How long a child may take to save its work after an abort, before it is killed (I11). */
const STOP_TIMEOUT_MS = 60_000;

type Callbacks = Pick<RunArguments, "signal" | "onNotice" | "onEvent">;

function createError(message: string, exitCode: CallError["exitCode"] = EXIT.badInput): CallError {
  return Object.assign(new Error(message), { exitCode });
}

/** Separates what stays in this process from what is sent. The child checks the latter. */
function splitArguments(command: LibraryCall["command"], given: unknown): { call: LibraryCall } & Callbacks {
  if (typeof given !== "object" || given === null || Array.isArray(given))
    throw createError(`${command} takes one object, whose fields are the flags of its command.`);
  const { signal, onNotice, ...rest } = given as Callbacks;
  const { onEvent, ...others } = rest;
  for (const [name, callback] of Object.entries({ onNotice, onEvent })) {
    if (callback !== undefined && typeof callback !== "function")
      throw createError(`${command}: ${name} must be a function.`);
  }
  if (signal !== undefined && typeof signal?.throwIfAborted !== "function")
    throw createError(`${command}: signal must be an AbortSignal, such as the \`signal\` of an AbortController.`);
  // JSON would drop a function in silence, and with it the mistake of a misspelt callback.
  const keepFunctions = (_: string, value: unknown): unknown => (typeof value === "function" ? {} : value);
  try {
    const fields = JSON.parse(
      JSON.stringify(command === "run" ? others : rest, keepFunctions),
    ) as LibraryCall["fields"];
    return { call: { command, fields, wantsEvents: onEvent !== undefined }, signal, onNotice, onEvent };
  } catch (error) {
    throw createError(`${command}: the fields must be plain data, as in JSON. ${describeError(error)}`);
  }
}

/** Resolves once the child, and whatever shares its standard error, has ended. */
function runChild(
  call: LibraryCall,
  signal: AbortSignal,
  onMessage: (message: CallMessage) => void,
): Promise<CallOutcome> {
  // In a process group of its own, the child gets no Ctrl-C, which is the caller's to handle. It stops if the caller dies.
  const child = fork(PROGRAM, { execArgv: [], detached: true, stdio: ["ignore", "ignore", "pipe", "ipc"] });
  // If the child has ended, its outcome says so, and a failure to send adds nothing.
  const send = (message: LibraryCall | "abort"): boolean => child.send(message, () => {});
  let killer: NodeJS.Timeout | undefined;
  function abort(): void {
    send("abort");
    killer = setTimeout(() => child.kill("SIGKILL"), STOP_TIMEOUT_MS);
  }
  let outcome: CallOutcome | undefined;
  let stderr = "";
  child.stderr?.setEncoding("utf8").on("data", (text: string) => (stderr = (stderr + text).slice(-KEPT_STDERR_CHARS)));
  child.on("message", (message: CallMessage) => {
    if (message.type === "result" || message.type === "error" || message.type === "aborted") outcome = message;
    else onMessage(message);
  });
  send(call);
  signal.addEventListener("abort", abort);
  return new Promise<CallOutcome>((resolve) => {
    const fail = (cause: string): void =>
      resolve({ type: "error", exitCode: EXIT.cannotGoOn, message: `The process for ${call.command} ${cause}` });
    child.on("error", (error) => fail(`did not start: ${error.message}`));
    child.on("close", (exit, killedBy) => {
      if (outcome) resolve(outcome);
      else fail(`ended early, with ${killedBy ?? `exit code ${exit}`}. Nothing is lost.\n${stderr}`.trimEnd());
    });
  }).finally(() => {
    signal.removeEventListener("abort", abort);
    clearTimeout(killer);
  });
}

/** If a callback throws, the work is stopped and the call rejects with that error. */
export async function callInChild(command: LibraryCall["command"], given: unknown): Promise<unknown> {
  const { call, signal, onNotice, onEvent } = splitArguments(command, given);
  signal?.throwIfAborted();
  const stop = new AbortController();
  const abort = (): void => stop.abort();
  signal?.addEventListener("abort", abort);
  let delivered: Promise<unknown> = Promise.resolve();
  const outcome = await runChild(call, stop.signal, (message) => {
    delivered = delivered.then(() => {
      if (message.type === "event") return onEvent?.(message.event);
      return message.type === "notice" && onNotice?.(message.line);
    });
    delivered.catch(abort);
  }).finally(() => signal?.removeEventListener("abort", abort));
  await delivered;
  if (outcome.type === "result") return outcome.value;
  if (outcome.type === "error") throw createError(outcome.message, outcome.exitCode);
  signal?.throwIfAborted();
  throw createError(`The process for ${command} was told to stop. Nothing is lost.`, EXIT.cannotGoOn);
}
