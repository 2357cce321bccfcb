// Turns a sandbox's layout into arguments for bubblewrap.
import fs from "node:fs";
import os from "node:os";
import { isWithin, resolveLinks } from "../system/paths.js";

/** A sandbox's layout. Paths that do not exist are left out. Where paths nest, the innermost decides. */
export interface Sandbox {
  /** The folder that is seen as /tmp. */
  temporary: string;
  writable: readonly string[];
  readable: readonly string[];
  hidden: readonly string[];
}

/**
 * The capabilities that root needs to unpack, own and serve files. With any right to mount, it could undo the sandbox.
 */
const ROOT_KEEPS = "CHOWN DAC_OVERRIDE FOWNER FSETID KILL SETGID SETUID SETFCAP NET_BIND_SERVICE".split(" ");

/**
 * The devices that a sandbox does not get: those that bubblewrap makes itself, consoles, and those that expose the
 * machine's memory and disks.
 */
const NOT_PASSED_ON =
  /^(null|zero|full|u?random|ptmx|pts|shm|mqueue|hugepages|console|(tty|vcs[au]?)\d*|k?mem|port|kmsg|snapshot|nvram|input|uinput|cpu|block|char|disk|mapper|bsg|(sg|nvme|ng|watchdog)[\dn]*|.*-control)$/;

let common: string[] | undefined;

/**
 * Returns the arguments that are the same for every process. A separate PID namespace makes every process die with the
 * first (I10).
 */
export function buildCommonArguments(): string[] {
  if (common) return common;
  const devices = fs
    .readdirSync("/dev", { withFileTypes: true })
    .filter((entry) => (entry.isCharacterDevice() || entry.isDirectory()) && !NOT_PASSED_ON.test(entry.name));
  // Root owns the disks' device files, so it gets a /dev without them. Other users keep theirs, which is quicker.
  const rights =
    process.getuid?.() === 0
      ? [
          ...["--cap-drop", "ALL", ...ROOT_KEEPS.flatMap((name) => ["--cap-add", `CAP_${name}`]), "--dev", "/dev"],
          ...devices.flatMap(({ name }) => ["--dev-bind-try", `/dev/${name}`, `/dev/${name}`]),
        ]
      : ["--dev-bind", "/dev", "/dev", ...(fs.existsSync("/dev/shm") ? ["--tmpfs", "/dev/shm"] : [])];
  const apart = ["--die-with-parent", "--new-session", "--unshare-pid", "--unshare-ipc"];
  return (common = [...apart, "--ro-bind", "/", "/", "--proc", "/proc", ...rights]);
}

type Access = "hidden" | "readable" | "writable";

/** `needed` lists files that must stay visible although /tmp is replaced, such as the program itself. */
export function buildBubblewrapArguments(sandbox: Sandbox, needed: readonly string[]): string[] {
  const access = new Map<string, Access>();
  const grant = (kind: Access, files: readonly string[]): void => {
    for (const file of files.flatMap((one) => resolveLinks(one) ?? [])) access.set(file, kind);
  };
  const inSight = [os.homedir(), ...sandbox.readable, ...needed].flatMap((file) => [file, resolveLinks(file) ?? file]);
  grant("readable", [...new Set(inSight.flatMap((file) => /^\/tmp\/[^/]+/.exec(file) ?? []))]);
  grant("hidden", sandbox.hidden);
  grant("readable", sandbox.readable);
  grant("writable", sandbox.writable);

  const args = [...buildCommonArguments()];
  const made: [string, Access][] = [["/", "readable"]];
  if (access.get("/tmp") !== "writable") {
    args.push("--bind", sandbox.temporary, "/tmp");
    made.push(["/tmp", "hidden"]);
  }
  const emptied: string[] = [];
  for (const [file, kind] of [...access].sort(([a], [b]) => a.length - b.length)) {
    if (made.findLast(([folder]) => isWithin(folder, file))?.[1] === kind) continue;
    made.push([file, kind]);
    if (kind !== "hidden") args.push(kind === "writable" ? "--bind" : "--ro-bind", file, file);
    else if (!fs.statSync(file).isDirectory()) args.push("--ro-bind", os.devNull, file);
    else {
      args.push("--tmpfs", file);
      emptied.push(file);
    }
  }
  // These folders become read-only last, because mount points must first be created inside them.
  return [...args, ...emptied.flatMap((folder) => ["--remount-ro", folder])];
}
