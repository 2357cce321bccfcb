// What the processes of one checkout may write, and what they may not even read (I7, I9).
import os from "node:os";
import path from "node:path";
import { AGENT_FOLDERS } from "../../src/agents/index.js";
import { listEnvironments } from "../../src/config/agents.js";
import type { Settings } from "../../src/model/settings.js";
import type { Sandbox } from "../sandbox/bubblewrap.js";
import { listAllLoginPaths } from "../sandbox/logins.js";
import { listIfThere } from "../system/durable.js";
import type { Checkout } from "./checkout.js";
import { findCacheRoot } from "./folders.js";

const SECRETS_AT_HOME = `.ssh .gnupg .aws .azure .kube .oci .docker/config.json .netrc .git-credentials .pgpass .pypirc
  .vault-token .password-store .cargo/credentials .cargo/credentials.toml .gem/credentials .terraform.d/credentials.tfrc.json
  .config/gcloud .config/gh .config/glab-cli .config/git/credentials .config/op .config/sops .config/rclone .config/nats
  .local/share/keyrings .bash_history .zsh_history .mozilla .config/google-chrome .config/chromium`.split(/\s+/);

const hiddenHere = new Set<string>();

/** Hides a file or a folder from everything that this process starts in a sandbox. */
export function hideFromChildren(file: string): void {
  hiddenHere.add(path.resolve(file));
}

export function planSandbox(checkout: Checkout, settings: Settings): Sandbox {
  const { repository, tree, temporary, caches } = checkout;
  const { gitDir, root: source } = repository;
  const home = os.homedir();
  // An export holds a run's log, and so its hidden gates.
  const privateFiles = listIfThere(source).filter((name) => /^\.env(\.|$)|\.countersign\.tgz$/.test(name));
  return {
    temporary,
    writable: [tree, caches, ...settings.writable],
    readable: [
      // These are listed explicitly, so that they stay read-only inside a folder that is `writable`.
      source,
      ...["objects", "modules"].map((name) => path.join(gitDir, name)),
      ...(settings.link ?? []).map((name) => path.join(source, name)),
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
