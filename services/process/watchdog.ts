// Without a sandbox, nothing ends our children if this process is killed. A watchdog shell notices that through a pipe
// from this process, and ends them (I10).
import { randomBytes } from "node:crypto";
import type { Socket } from "node:net";
import { type Subprocess, execa } from "execa";
import { locateInPackage } from "../system/installed.js";

/** Marks all that this process starts, and nothing that a later one starts in the same checkouts. */
export const OWN_MARK = randomBytes(8).toString("hex");

const SWEEPER = locateInPackage("dist/services/process/sweeper.js");
/**
 * The watchdog's script. Each line that it reads lists the live process groups. If the last line is not empty, this
 * process died while it had children.
 */
const WAIT = 'while read -r line; do groups=$line; done; test -z "$groups" || exec "$@" $groups';

const groups = new Set<number>();
let watchdog: Subprocess | undefined;

function tell(): void {
  if (!watchdog) {
    const args = ["-c", WAIT, "countersign-watchdog", process.execPath, SWEEPER, OWN_MARK];
    const stdio = ["pipe", "ignore", "ignore"] as const;
    watchdog = execa("/bin/sh", args, { cwd: "/", extendEnv: false, env: {}, detached: true, stdio, reject: false });
    for (const handle of [watchdog, watchdog.stdin as Socket]) handle.unref();
  }
  watchdog.stdin?.write(`${[...groups].join(" ")}\n`);
}

/**
 * Arranges that a process group, and every process with our mark, is killed if this process dies before the returned
 * function is called.
 */
export function watchGroup(leader: number): () => void {
  groups.add(leader);
  tell();
  return () => void (groups.delete(leader) && tell());
}
