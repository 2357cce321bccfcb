// Looks at processes from outside, through /proc.
import fs from "node:fs";

function read(pid, name) {
  try {
    return fs.readFileSync(`/proc/${pid}/${name}`, "utf8");
  } catch {
    return "";
  }
}

/** The ids of the live processes whose command line holds this text. */
export function processesWith(text) {
  return fs
    .readdirSync("/proc")
    .flatMap((pid) => (/^\d+$/.test(pid) && read(pid, "cmdline").includes(text) ? Number(pid) : []));
}

/** An argument for `sleep` that no other process has. */
export const uniqueNap = () => `300.${process.pid}${Math.floor(Math.random() * 1e9)}`;

/** Resolves to a started command's result, with the most memory that it held, in MiB. */
export async function withPeakMemory(child) {
  let peak = 0;
  const timer = setInterval(() => (peak = Number(/VmHWM:\s*(\d+)/.exec(read(child.pid, "status"))?.[1] ?? peak)), 20);
  const result = await child.finally(() => clearInterval(timer));
  return { ...result, peak: peak / 1024 };
}
