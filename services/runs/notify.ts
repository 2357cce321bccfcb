// Tells the config's `notify` command when a run needs someone or ends. Whatever it does, the run goes on.
import { spawn } from "node:child_process";
import path from "node:path";
import { LIMITS } from "../../src/base/limits.js";
import { oneLine } from "../../src/base/text/escape.js";
import type { Event, EventType } from "../../src/events/schema.js";
import { commandFor } from "../../src/projections/next-steps.js";
import { sentenceOf } from "../../src/projections/sentences.js";
import type { RunState } from "../../src/state/state.js";
import { signal } from "../process/reap.js";
import { maskDeep } from "../secrets/known.js";

const OCCASIONS: Partial<Record<EventType, string>> = {
  "task.waiting": "waiting",
  "run.waiting": "waiting",
  "run.halted": "stopped",
};
/** While this many notices are unsent, further tasks get none of their own. The run's own wait still does. */
const LONGEST_BACKLOG = 10;

function noticeOf(event: Event, state: RunState): Record<string, string> | undefined {
  const status = event.type === "run.finished" ? event.data.status : OCCASIONS[event.type];
  if (status === undefined) return undefined;
  const { type, task } = event;
  const next =
    task === undefined
      ? commandFor(state, type === "run.finished" ? "report" : "status")
      : commandFor(state, "show", task);
  const message = oneLine(`${state.run}: ${sentenceOf(event)}`, 1000);
  return maskDeep({ run: state.run, event: type, status, ...(task !== undefined && { task }), message, next });
}

/** Resolves to what went wrong, if anything did. The command is the user's own, so it has their environment. */
function deliver(command: string, cwd: string, notice: Record<string, string>): Promise<string | undefined> {
  const own = Object.entries(notice).map(([name, value]): [string, string] => [
    `COUNTERSIGN_${name.toUpperCase()}`,
    value,
  ]);
  const env = { ...process.env, COUNTERSIGN_TASK: "", ...Object.fromEntries(own) };
  return new Promise((resolve) => {
    const child = spawn("bash", ["--norc", "-eo", "pipefail", "-c", command], {
      cwd,
      env,
      detached: true,
      stdio: ["pipe", "ignore", "pipe"],
    });
    let said = "";
    child.stderr.on("data", (chunk: Buffer) => (said = (said + String(chunk)).slice(-400)));
    child.stdin.on("error", () => {}).end(`${JSON.stringify(notice)}\n`);
    const timer = setTimeout(() => child.pid !== undefined && signal(-child.pid, "SIGKILL"), LIMITS.notifyMs);
    const end = (fault?: string): void => {
      clearTimeout(timer);
      child.stderr.destroy();
      resolve(fault);
    };
    child.on("error", ({ message }) => end(`could not start (${message})`));
    child.on("exit", (exit) =>
      setImmediate(() =>
        end(
          exit === 0 ? undefined : exit === null ? "ran out of time" : `exited ${exit}${said && `: ${oneLine(said)}`}`,
        ),
      ),
    );
  });
}

export class Notifier {
  #sent: Promise<void> = Promise.resolve();
  #backlog = 0;

  constructor(readonly say: (line: string) => void) {}

  add(events: readonly Event[], state: RunState): void {
    const { notify, file = "." } = state.settings;
    if (notify === undefined) return;
    for (const event of events) {
      const notice = event.task !== undefined && this.#backlog >= LONGEST_BACKLOG ? undefined : noticeOf(event, state);
      if (!notice) continue;
      this.#backlog++;
      this.#sent = this.#sent.then(async () => {
        const fault = await deliver(notify, path.dirname(file), notice).catch(String);
        if (fault !== undefined) this.say(`warning: the notify command ${fault}`);
        this.#backlog--;
      });
    }
  }

  /** Resolves once every notice so far is delivered or given up. */
  sent(): Promise<void> {
    return this.#sent;
  }
}
