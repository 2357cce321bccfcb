// Distinguishes a process from a later one that was given the same id (I10).
import { spawnSync } from "node:child_process";
import fs from "node:fs";
import * as z from "zod";
import { getErrorCode } from "../../src/base/errors.js";

export const identitySchema = z.object({ pid: z.number(), born: z.string().optional() });
export type Identity = z.infer<typeof identitySchema>;

const HAS_PROC = fs.existsSync("/proc/self/stat");
const PS_TIMEOUT_MS = 10_000;

/** When a process started. It is null if there is no such process, and undefined if that could not be found out. */
type StartTime = string | null | undefined;

/** Gives the boot and the clock tick. */
function readStartFromProc(pid: number): StartTime {
  try {
    const stat = fs.readFileSync(`/proc/${pid}/stat`, "utf8");
    const fields = stat.slice(stat.lastIndexOf(")") + 2).split(" ");
    const boot = fs.readFileSync("/proc/sys/kernel/random/boot_id", "utf8").trim();
    return fields[0] === "Z" ? null : `${boot}/${fields[19]}`;
  } catch {
    return null;
  }
}

/** Gives the date to the second, in words that do not depend on the user's language or time zone. */
function readStartFromPs(pid: number): StartTime {
  if (!isInUse(pid)) return null;
  const env = { PATH: process.env.PATH, LC_ALL: "C", TZ: "UTC" };
  const { status, stdout } = spawnSync("ps", ["-o", "stat=", "-o", "lstart=", "-p", `${pid}`], {
    env,
    encoding: "utf8",
    timeout: PS_TIMEOUT_MS,
  });
  const [state = "", ...date] = status === 0 ? stdout.trim().split(/\s+/) : [];
  if (date.length === 0) return isInUse(pid) ? undefined : null;
  return state.startsWith("Z") ? null : date.join(" ");
}

const readStartTime = HAS_PROC ? readStartFromProc : readStartFromPs;

function isInUse(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return getErrorCode(error) === "EPERM";
  }
}

/** A lock is taken for every checkout, and `ps` is too slow to ask each time. */
let ownStartTime: StartTime;

export function identifyProcess(pid: number): Identity {
  const born = pid === process.pid ? (ownStartTime ??= readStartTime(pid)) : readStartTime(pid);
  return { pid, born: born ?? undefined };
}

/** Whether the process may still be running. In doubt it is, so that no lock is taken from a live owner. */
export function isAlive({ pid, born }: Identity): boolean {
  if (born === undefined) return isInUse(pid);
  const now = pid === process.pid ? identifyProcess(pid).born : readStartTime(pid);
  return now === undefined || now === born;
}

/** Whether the id is known to belong to that very process still. Only then may it be signalled. */
export function isIdentified({ pid, born }: Identity): boolean {
  return born !== undefined && readStartTime(pid) === born;
}
