// Classifies a path by where it lies relative to the agent's checkout.
import path from "node:path";
import { START } from "../../shell/command.js";

export type PathKind =
  /** `path` is relative to the checkout, and empty for its root. */
  | { kind: "checkout"; path: string }
  /**
   * `scratch` is under a temporary folder, or a harmless device. An `unknown` path is known only when the command runs.
   */
  | { kind: "scratch" | "outside" | "unknown" };

const DEVICES = /^\/dev\/(null|zero|tty|stdout|stderr|stdin|fd\/.*|(tcp|udp)\/.*)$|^\/proc\/self\/fd\//;
const TEMPORARY = /^(\/private)?\/(tmp|var\/tmp|dev\/shm|var\/folders\/[^/]+\/[^/]+\/T)\/(?!\.?\*+(\/|$))/;
/** Without a sandbox, an agent may name another checkout than its own, such as the one in which it proposed. */
const ANY_CHECKOUT = /^.*\/countersign\/.*\/executor-\d+\/tree(?=\/|$)/;

const isInside = (folder: string, file: string): boolean => file === folder || file.startsWith(`${folder}/`);

/** `file` is as `resolvePath` gives it. */
export function classifyPath(file: string, checkout: string | undefined): PathKind {
  if (!file.startsWith("/")) return { kind: "unknown" };
  const own = checkout ?? ANY_CHECKOUT.exec(file)?.[0];
  const root = [START, own].find((folder) => folder !== undefined && isInside(folder, file));
  if (root !== undefined) return { kind: "checkout", path: file.slice(root.length + 1) };
  // The checkout may itself lie in a temporary folder. The folder around it does not count as scratch space.
  const around = own === undefined ? "/" : path.posix.dirname(own);
  const near = own !== undefined && (isInside(file, own) || (TEMPORARY.test(around) && isInside(around, file)));
  return { kind: DEVICES.test(file) || (TEMPORARY.test(file) && !near) ? "scratch" : "outside" };
}

export function isGitData(place: PathKind): boolean {
  return place.kind === "checkout" && /^\.git(\/|\*|$)/.test(place.path);
}

export function isLocalUrl(url: string): boolean {
  const host = url.replace(/^\w+:\/\/([^/@]*@)?/, "");
  return /^(localhost|[\w.-]+\.localhost|127(\.\d+){3}|0\.0\.0\.0|\[::1\]|)(:[^/]*)?([/?]|$)|^⟦/.test(host);
}
