// Turns a sandbox's layout into arguments for bubblewrap.
import fs from "node:fs";
import os from "node:os";
import type { Mount } from "./layout.js";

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

function buildMountArguments({ at, from, access }: Mount): string[] {
  if (access !== "hidden") return [access === "writable" ? "--bind" : "--ro-bind", from, at];
  return fs.statSync(from).isDirectory() ? ["--tmpfs", at] : ["--ro-bind", os.devNull, at];
}

export function buildBubblewrapArguments(mounts: readonly Mount[], privateNetwork = false): string[] {
  const emptied = mounts.filter(({ from, access }) => access === "hidden" && fs.statSync(from).isDirectory());
  return [
    ...buildCommonArguments(),
    ...(privateNetwork ? ["--unshare-net"] : []),
    ...mounts.flatMap(buildMountArguments),
    // These folders become read-only last, because mount points must first be created inside them.
    ...emptied.flatMap(({ at }) => ["--remount-ro", at]),
  ];
}
