// Provides two ways to contain a process and all its descendants, so that none of them is left running afterwards
// (I10).
import { once } from "node:events";
import os from "node:os";
import path from "node:path";
import type { Readable } from "node:stream";
import { setTimeout as sleep } from "node:timers/promises";
import type { Subprocess } from "execa";
import { requireDefined } from "../../src/base/errors.js";
import { detectSandbox } from "../sandbox/availability.js";
import { buildBubblewrapArguments } from "../sandbox/bubblewrap.js";
import { type Sandbox, planMounts } from "../sandbox/layout.js";
import { noteMountPoints } from "../sandbox/mount-points.js";
import { listSiblingsInTemporary } from "../sandbox/siblings.js";
import { listNamedFiles } from "../sandbox/untracked-files.js";
import { redirectProgram } from "../sandbox/user-programs.js";
import { findProgram } from "../system/environment.js";
import { type Identity, identifyProcess, isAlive } from "../system/identity.js";
import { listDataPaths } from "./inheritance.js";
import { computeMarkLimit, killMarkedProcesses, sendSignal } from "./marked-processes.js";
import { OWN_MARK, watchGroup } from "./watchdog.js";

export interface Enclosure {
  /** The program to start, and its arguments. */
  argv: string[];
  /** The pipes that it needs besides the standard three. */
  morePipes: "pipe"[];
  hold(child: Pick<Subprocess, "signalCode"> & { stdio: readonly unknown[] }, pid: number): Held;
}

export interface Held {
  signal(name: "SIGTERM" | "SIGKILL"): void;
  /**
   * Call once the process has exited. Resolves when nothing is left, to the program's exit code: null if a signal ended
   * it, and undefined if it never started.
   */
  clear(exit: number | null): Promise<number | null | undefined>;
}

/**
 * A script that sets the limit and then executes the program. If it cannot, it dies of a signal that Linux itself never
 * sends.
 */
const WITH_LIMIT = 'ulimit -Sx "$1" 2> /dev/null; shift; shopt -s execfail; exec "$@"; kill -STKFLT $$';

/** Contains the program in a process group. Descendants that leave the group are found by their marks. */
export function encloseInGroup(argv: string[], mark: string): Enclosure {
  const bash = process.platform === "linux" ? findProgram("bash") : undefined;
  return {
    argv: bash
      ? [path.resolve(bash), "--norc", "-pc", WITH_LIMIT, "countersign", computeMarkLimit(OWN_MARK, mark), ...argv]
      : argv,
    morePipes: [],
    hold(child, pid) {
      const unwatch = watchGroup(pid);
      return {
        signal: (name) => sendSignal(-pid, name),
        async clear(exit) {
          sendSignal(-pid, "SIGKILL");
          await killMarkedProcesses(mark);
          unwatch();
          return child.signalCode === "SIGSTKFLT" ? undefined : exit;
        },
      };
    },
  };
}

const MOST_WAITS = 2000;
const { SIGKILL, SIGTERM } = os.constants.signals;

/** Contains the program in a sandbox. When the sandbox's first process ends, all others end too. */
export function encloseInSandbox(command: string[], sandbox: Sandbox, env: Record<string, string>): Enclosure {
  const { argv, mounts: forProgram } = redirectProgram(sandbox, command);
  const named = listNamedFiles(sandbox, [...argv, ...sandbox.mentions, ...listDataPaths(env)]);
  const words = [...command, ...(env.PATH ?? "").split(path.delimiter)];
  const siblings = listSiblingsInTemporary(sandbox.cwd, [...argv, ...sandbox.mentions]);
  const mounts = planMounts(
    { ...sandbox, readable: [...sandbox.readable, ...named], moved: [...sandbox.moved, ...forProgram] },
    [...words.filter((word) => /^\/[^\n]{1,1000}$/.test(word)), ...siblings],
  );
  const removeMountPoints = noteMountPoints(sandbox, mounts);
  return {
    argv: [
      requireDefined(detectSandbox().program, "bubblewrap"),
      ...buildBubblewrapArguments(mounts, sandbox.privateNetwork),
      ...["--chdir", sandbox.cwd, "--json-status-fd", "3", "--"],
      ...argv,
    ],
    morePipes: ["pipe"],
    hold(child, pid) {
      const pipe = child.stdio[3] as Readable;
      const closed = once(pipe, "close").catch(() => {});
      let status = "";
      let first: Identity | undefined;
      pipe.on("data", (chunk: Buffer) => {
        status += chunk.toString();
        const found = /"child-pid": (\d+)\D/.exec(status)?.[1];
        if (found !== undefined) first ??= identifyProcess(Number(found));
      });
      const lives = (one?: Identity): one is Identity => one?.born !== undefined && isAlive(one);
      return {
        signal(name) {
          // SIGTERM goes to the group inside: bubblewrap itself would die of it, and leave the program no time.
          if (lives(first)) sendSignal(-first.pid, name);
          if (name === "SIGKILL") sendSignal(-pid, name);
        },
        async clear(exit) {
          // Killed in its first moment, bubblewrap may leave its child behind, still in its group.
          sendSignal(-pid, "SIGKILL");
          await closed;
          for (let waits = 0; lives(first) && waits < MOST_WAITS; waits++) {
            sendSignal(first.pid, "SIGKILL");
            await sleep(1);
          }
          removeMountPoints();
          if (exit !== null && !status.includes('"exit-code"')) return undefined;
          // bubblewrap reports a death by signal as a shell does.
          return exit === 128 + SIGKILL || exit === 128 + SIGTERM ? null : exit;
        },
      };
    },
  };
}
