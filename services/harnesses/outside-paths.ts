// Tells which paths outside the checkout an agent may use. Only its executor can know that, so it marks the action.
import os from "node:os";
import path from "node:path";
import { AGENT_FOLDERS } from "../../src/agents/index.js";
import { isWithin, resolveLinks } from "../system/paths.js";
import { lstatIfThere } from "../system/trees.js";
import { type View, locateOnMachine } from "./paths.js";

const SYSTEM_LIBRARIES = `/usr/include /usr/lib /usr/lib64 /usr/share /usr/local/include /usr/local/lib /usr/local/share
  /usr/local/go /usr/local/Cellar /opt/homebrew/Cellar /opt/homebrew/include /opt/homebrew/lib /nix/store
  /Library/Developer /Applications/Xcode.app`.split(/\s+/);
const LIBRARIES_AT_HOME =
  `.cargo/registry .cargo/git/checkouts .rustup/toolchains go/pkg/mod .m2/repository .gradle/caches
  .nuget/packages .pub-cache/hosted .nvm/versions .pyenv/versions .rbenv/versions .asdf/installs .sdkman/candidates
  .local/lib .local/share/mise/installs .local/share/uv/python`.split(/\s+/);
const LIBRARY_VARIABLES = ["VIRTUAL_ENV", "CONDA_PREFIX", "GOROOT", "GOMODCACHE", "JAVA_HOME"];

/** Whether a path leads to installed headers, packages, toolchains or skills, or into one of the folders `more`. */
export function isLibraryPath(file: string, more: readonly string[]): boolean {
  const atHome = [...LIBRARIES_AT_HOME, ...AGENT_FOLDERS.map((folder) => `${folder}/skills`)];
  return [
    ...SYSTEM_LIBRARIES,
    ...atHome.map((name) => path.join(os.homedir(), name)),
    ...LIBRARY_VARIABLES.flatMap((name) => process.env[name] ?? []),
    ...more,
  ].some((folder) => path.isAbsolute(folder) && isWithin(resolveLinks(folder) ?? folder, file));
}

/** Whether a path lies in an entry of `folder` that did not exist at the time `since`. */
export function isInNewEntry(folder: string, file: string, since: number): boolean {
  const real = resolveLinks(folder) ?? folder;
  const [entry] = isWithin(real, file) ? path.relative(real, file).split("/") : [];
  if (!entry) return false;
  const stat = lstatIfThere(path.join(real, entry));
  return !stat || stat.birthtimeMs >= since;
}

/** In a sandbox, /tmp is the agent's own. Without one it is shared, so only what is new there counts as the agent's. */
export function isScratchPath(view: View, file: string, since: number): boolean {
  const { sandbox } = view;
  if (sandbox && isWithin(sandbox.temporary, locateOnMachine(view, file))) return file !== "/tmp";
  return ["/tmp", os.tmpdir()].some(
    (folder) => isInNewEntry(folder, file, since) && !file.includes("/countersign-hook-"),
  );
}
