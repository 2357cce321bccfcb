// Tells the config's `notify` command when a run needs someone or ends. Whatever it does, the run goes on.
import path from "node:path";
import { LIMITS } from "../../src/base/limits.js";
import { toOneLine } from "../../src/base/text/escape.js";
import type { Event, EventType } from "../../src/events/schema.js";
import { formatCommand } from "../../src/projections/next-steps.js";
import { describeEvent } from "../../src/projections/sentences.js";
import type { RunState } from "../../src/state/state.js";
import { sendSignal } from "../process/marked-processes.js";
import { maskDeep } from "../secrets/known.js";

const STATUS_BY_EVENT: Partial<Record<EventType, string>> = {
  "task.waiting": "waiting",
  "run.waiting": "waiting",
  "run.halted": "stopped",
};
/** While this many notices are unsent, further notices about tasks are dropped. Those about the run are still sent. */
const LONGEST_BACKLOG = 10;

function buildNotice(event: Event, state: RunState): Record<string, string> | undefined {
  const status = event.type === "run.finished" ? event.data.status : STATUS_BY_EVENT[event.type];
  if (status === undefined) return undefined;
  const { type, task } = event;
  const next =
    task === undefined
      ? formatCommand(state, type === "run.finished" ? "report" : "status")
      : formatCommand(state, "show", task);
  const message = toOneLine(`${state.run}: ${describeEvent(event)}`, 1000);
  return maskDeep({ run: state.run, event: type, status, ...(task !== undefined && { task }), message, next });
}

/** Resolves to what went wrong, if anything did. The command is the user's own, so it has their environment. */
async function deliver(command: string, cwd: string, notice: Record<string, string>): Promise<string | undefined> {
  const own = Object.entries(notice).map(([name, value]): [string, string] => [
    `COUNTERSIGN_${name.toUpperCase()}`,
    value,
  ]);
  // Most commands notify nobody, and should not wait for this to load.
  const { execa } = await import("execa");
  const child = execa("bash", ["--norc", "-eo", "pipefail", "-c", command], {
    cwd,
    env: { COUNTERSIGN_TASK: "", ...Object.fromEntries(own) },
    input: `${JSON.stringify(notice)}\n`,
    stdout: "ignore",
    detached: true,
    buffer: false,
    reject: false,
  });
  let errors = "";
  child.stderr.on("data", (chunk: Buffer) => (errors = (errors + String(chunk)).slice(-400)));
  // A program that the command left in the background may keep the pipe open, and the run does not wait for it.
  child.on("exit", () => setImmediate(() => child.stderr.destroy()));
  // execa's own timeout would stop only the shell, and not its process group.
  const timer = setTimeout(() => child.pid !== undefined && sendSignal(-child.pid, "SIGKILL"), LIMITS.notifyMs);
  const { exitCode, originalMessage } = await child;
  clearTimeout(timer);
  if (child.pid === undefined) return `could not start (${originalMessage})`;
  if (exitCode === undefined) return "ran out of time";
  return exitCode === 0 ? undefined : `exited ${exitCode}${errors && `: ${toOneLine(errors)}`}`;
}

export class Notifier {
  #sent: Promise<void> = Promise.resolve();
  #backlog = 0;

  constructor(readonly say: (line: string) => void) {}

  add(events: readonly Event[], state: RunState): void {
    const { notify, file = "." } = state.settings;
    if (notify === undefined) return;
    for (const event of events) {
      const notice =
        event.task !== undefined && this.#backlog >= LONGEST_BACKLOG ? undefined : buildNotice(event, state);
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
  waitUntilSent(): Promise<void> {
    return this.#sent;
  }
}
