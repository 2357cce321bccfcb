// What the processes of one checkout may write, and what they may not even read (I7, I9).
import os from "node:os";
import path from "node:path";
import { AGENT_FOLDERS } from "../../src/agents/index.js";
import { listEnvironments } from "../../src/config/agents.js";
import type { Settings } from "../../src/model/settings.js";
import { isSandboxed } from "../sandbox/availability.js";
import type { Mount, Sandbox } from "../sandbox/layout.js";
import { listAllLoginPaths } from "../sandbox/logins.js";
import { listIfThere } from "../system/durable.js";
import { isWithin, resolveLinks } from "../system/paths.js";
import type { Checkout } from "./checkout.js";
import { findCacheRoot } from "./folders.js";
import type { WorkTree } from "./work-tree.js";

const SECRETS_AT_HOME = `.ssh .gnupg .aws .azure .kube .oci .docker/config.json .netrc .git-credentials .pgpass .pypirc
  .vault-token .password-store .cargo/credentials .cargo/credentials.toml .gem/credentials .terraform.d/credentials.tfrc.json
  .config/gcloud .config/gh .config/glab-cli .config/git/credentials .config/op .config/sops .config/rclone .config/nats
  .local/share/keyrings .bash_history .zsh_history .mozilla .config/google-chrome .config/chromium`.split(/\s+/);

const hiddenHere = new Set<string>();

/** Hides a file or a folder from everything that this process starts in a sandbox. */
export function hideFromChildren(file: string): void {
  hiddenHere.add(path.resolve(file));
}

/** Returns the path at which the sandbox shows every checkout. It is the user's own, unless that would cover home. */
export function chooseSandboxPath(root: string): string {
  return isWithin(root, resolveLinks(os.homedir()) ?? os.homedir()) ? "/tmp/checkout" : root;
}

/** Whether processes see their checkout in place of the user's, so that no path leads to the user's files (I14). */
export function coversUserCheckout(root: string, settings: Settings): boolean {
  return isSandboxed(settings) && chooseSandboxPath(root) === root;
}

/** The user's git directory is covered or hidden, so its objects, and those of each submodule, are seen elsewhere. */
function listObjectMounts({ origin, borrowedObjects, submodules }: WorkTree): Mount[] {
  const inSubmodules = [...submodules.values()].flatMap(({ files }) => (files ? listObjectMounts(files) : []));
  return [{ at: borrowedObjects, from: path.join(origin.gitDir, "objects"), access: "readable" }, ...inSubmodules];
}

export const locateWrappers = ({ folder }: Checkout): string => path.join(folder, "wrappers");

/** `commands` are those that a process may go on to run, as an agent runs its task's gate. */
export function planSandbox(checkout: Checkout, settings: Settings, commands: readonly string[]): Sandbox {
  const { repository, tree, temporary, caches } = checkout;
  const { gitDir, root: source } = repository;
  const home = os.homedir();
  // An export holds a run's log, and so its hidden gates.
  const privateFiles = listIfThere(source).filter((name) => /^\.env(\.|$)|\.countersign\.tgz$/.test(name));
  const cwd = chooseSandboxPath(source);
  const { PWD: typed = source } = process.env;
  return {
    cwd,
    tree,
    temporary,
    programFolder: path.join(checkout.folder, "program"),
    mentions: [...commands, ...(settings.inputs ?? []).map((name) => path.join(source, name))],
    moved: listObjectMounts(checkout),
    // The checkout is also seen at its real path, which is the one to give to a service outside the sandbox.
    writable: [...(isWithin(cwd, tree) ? [] : [tree]), caches, ...settings.writable],
    readable: [
      // These are listed explicitly, so that they stay read-only inside a folder that is `writable`.
      source,
      // The user may have reached the repository through a link under /tmp.
      ...(resolveLinks(typed) === source ? [typed] : []),
      ...(settings.link ?? []).map((name) => path.join(source, name)),
      locateWrappers(checkout),
      ...AGENT_FOLDERS.map((folder) => path.join(home, folder, "skills")),
    ],
    hidden: [
      gitDir,
      findCacheRoot(),
      ...(settings.hidden ?? []),
      ...hiddenHere,
      ...privateFiles.map((name) => path.join(source, name)),
      ...SECRETS_AT_HOME.map((name) => path.join(home, name)),
      ...listAllLoginPaths(listEnvironments(settings)),
      // The session's bus would start programs outside the sandbox, and its key agents would sign for anyone.
      `/run/user/${process.getuid?.()}`,
    ],
  };
}
