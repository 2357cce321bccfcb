// Distinguishes a process from a later one that was given the same id (I10).
import fs from "node:fs";
import * as z from "zod";
import { getErrorCode } from "../../src/base/errors.js";

export const identitySchema = z.object({ pid: z.number(), born: z.string().optional() });
export type Identity = z.infer<typeof identitySchema>;

const HAS_PROC = fs.existsSync("/proc/self/stat");

/** Identifies when a live process started, by the boot and the clock tick. This works on Linux only. */
function readStartTime(pid: number): string | undefined {
  try {
    const stat = fs.readFileSync(`/proc/${pid}/stat`, "utf8");
    const fields = stat.slice(stat.lastIndexOf(")") + 2).split(" ");
    const boot = fs.readFileSync("/proc/sys/kernel/random/boot_id", "utf8").trim();
    return fields[0] === "Z" ? undefined : `${boot}/${fields[19]}`;
  } catch {
    return undefined;
  }
}

export function identifyProcess(pid: number): Identity {
  return { pid, born: HAS_PROC ? readStartTime(pid) : undefined };
}

export function isAlive({ pid, born }: Identity): boolean {
  if (born !== undefined) return readStartTime(pid) === born;
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return getErrorCode(error) === "EPERM";
  }
}
