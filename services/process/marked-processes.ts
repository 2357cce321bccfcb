// Finds leftover processes by marks that children inherit however they detach (I10). One mark is an environment
// variable. Because the environment can be cleared, the other is the limit on file locks, which Linux passes to
// children and does not otherwise use.
import fs from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { listIfThere } from "../system/durable.js";
import { identifyProcess } from "../system/identity.js";

const MOST_ROUNDS = 200;

/**
 * Returns the name of a mark's environment variable. The mark is part of the name, so that a countersign inside a gate
 * adds its own and does not replace ours.
 */
export function nameMarkVariable(mark: string): string {
  return `COUNTERSIGN_MARK_${mark}`;
}

const toDigits = (mark: string): string => `${parseInt(mark.slice(0, 12), 16) % 1e9}`.padStart(9, "0");

/** Encodes two marks as a value for the limit on file locks. */
export function computeMarkLimit(first: string, second: string): string {
  return `1${toDigits(first)}${toDigits(second)}`;
}

export function sendSignal(pid: number, name: NodeJS.Signals): void {
  try {
    process.kill(pid, name);
  } catch {
    // It has gone already.
  }
}

function findMarkedProcesses(mark: string): number[] {
  const entry = `${nameMarkVariable(mark)}=`;
  const limit = new RegExp(`^Max file locks +1(${toDigits(mark)}\\d{9}|\\d{9}${toDigits(mark)}) `, "m");
  const carries = (pid: number): boolean =>
    fs.readFileSync(`/proc/${pid}/environ`).includes(entry) ||
    // A zombie keeps its limits, and cannot be killed.
    (limit.test(fs.readFileSync(`/proc/${pid}/limits`, "utf8")) && identifyProcess(pid).born !== undefined);
  return listIfThere("/proc")
    .map(Number)
    .filter((pid) => {
      try {
        return pid > 1 && pid !== process.pid && carries(pid);
      } catch {
        return false;
      }
    });
}

/** Kills every process that carries the mark, and returns once none is left. Without /proc it finds none. */
export async function killMarkedProcesses(mark: string): Promise<void> {
  for (let round = 0; round < MOST_ROUNDS; round++) {
    const pids = findMarkedProcesses(mark);
    if (pids.length === 0) return;
    for (const pid of pids) sendSignal(pid, "SIGKILL");
    await sleep(5);
  }
}
