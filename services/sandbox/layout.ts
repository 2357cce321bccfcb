// Describes a sandbox, and works out the mounts that make it.
import os from "node:os";
import path from "node:path";
import { isWithin, resolveLinks } from "../system/paths.js";
import { isMissing } from "../system/trees.js";

/** A checkout as a process sees it. Without a sandbox, the two paths are the same. */
export interface Place {
  /** The path at which the process sees the checkout. */
  cwd: string;
  /** The folder that really holds the checkout's files. */
  tree: string;
}

type Access = "hidden" | "readable" | "writable";

/** Shows the file or folder `from` at the path `at`. A hidden one is shown empty. */
export interface Mount {
  at: string;
  from: string;
  access: Access;
}

/** A sandbox's layout. Paths that do not exist are left out. Where paths nest, the innermost decides. */
export interface Sandbox extends Place {
  /** The folder that is seen as /tmp. */
  temporary: string;
  /** These three lists name paths of the machine, which are seen where they are. */
  writable: readonly string[];
  readable: readonly string[];
  hidden: readonly string[];
  /** What is seen at another path than its own, besides the checkout and /tmp. */
  moved: readonly Mount[];
  /** The path at which a program that lives in the user's checkout finds its own files. */
  programFolder: string;
  /** The plan's commands and paths, in which to look for untracked files of the user's checkout. */
  mentions: readonly string[];
  /** Whether it has a loopback of its own, and no other network. */
  privateNetwork?: boolean;
}

/** Converts a path that a process sees to the path of the same file outside the sandbox. */
export function toMachinePath({ cwd, tree }: Place, file: string): string {
  return isWithin(cwd, file) ? tree + file.slice(cwd.length) : file;
}

/** Lists what is seen at its own path. `needed` lists files that must stay visible although /tmp is replaced. */
function listGrants(sandbox: Sandbox, needed: readonly string[]): Mount[] {
  const grants = new Map<string, Access>();
  const grant = (access: Access, files: readonly string[]): void => {
    for (const file of files.flatMap((one) => resolveLinks(one) ?? [])) grants.set(file, access);
  };
  const inSight = [os.homedir(), ...sandbox.readable, ...needed].flatMap((file) => [file, resolveLinks(file) ?? file]);
  grant("readable", [...new Set(inSight.flatMap((file) => /^\/tmp\/[^/]+/.exec(file) ?? []))]);
  grant("hidden", sandbox.hidden);
  grant("readable", sandbox.readable);
  grant("writable", sandbox.writable);
  grants.delete(sandbox.cwd);
  return Array.from(grants, ([file, access]) => ({ at: file, from: file, access }));
}

/** Whether a mount changes what would be seen at its path through the mount around it. */
function isNeeded({ at, from, access }: Mount, around: Mount, { cwd, tree }: Place): boolean {
  // The checkout covers the user's files, so none of them needs hiding, and none may replace a file of the checkout.
  if (around.at === cwd) return access !== "hidden" && isMissing(tree, path.relative(cwd, at));
  if (access !== around.access) return true;
  return access !== "hidden" && from !== path.join(around.from, path.relative(around.at, at));
}

/** Lists the mounts to make on top of a read-only view of the whole machine, outermost first. */
export function planMounts(sandbox: Sandbox, needed: readonly string[]): Mount[] {
  const grants = listGrants(sandbox, needed);
  const sharesTemporary = grants.some(({ at, access }) => at === "/tmp" && access === "writable");
  const wanted: Mount[] = [
    ...(sharesTemporary ? [] : [{ at: "/tmp", from: sandbox.temporary, access: "writable" as const }]),
    { at: sandbox.cwd, from: sandbox.tree, access: "writable" },
    ...grants,
    ...sandbox.moved,
  ];
  const machine: Mount = { at: "/", from: "/", access: "readable" };
  const mounts: Mount[] = [];
  for (const mount of wanted.sort((a, b) => a.at.length - b.at.length)) {
    const around = mounts.findLast(({ at }) => isWithin(at, mount.at)) ?? machine;
    const isCovered = mount.access === "hidden" && around.from === sandbox.temporary;
    if (!isCovered && isNeeded(mount, around, sandbox)) mounts.push(mount);
  }
  return mounts;
}
