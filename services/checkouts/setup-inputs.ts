// Finds out which tracked files `setup` depends on. Its command does not say: `npm ci` may well build the source too.
import fs from "node:fs";
import path from "node:path";
import * as z from "zod";
import { computeSha256 } from "../../src/base/hash.js";
import { declaresDependencies } from "../../src/base/paths/manifests.js";
import { listParents, lstatIfThere } from "../system/trees.js";
import type { Checkout } from "./checkout.js";
import { SUBMODULE_MODE, type TreeEntry } from "./work-tree.js";

export const setupInputsSchema = z.object({
  /** The files that `setup` read or changed, and the folders whose whole content counts as an input. */
  read: z.array(z.string()),
  /** The folders whose entries `setup` listed. */
  listed: z.array(z.string()),
});
export type SetupInputs = z.infer<typeof setupInputsSchema>;

/** These files count as inputs even when they are missing, in which case no read of them can be observed. */
const TOOL_SETTINGS =
  /(^|\/)(\.(npm|yarn|nvm)rc(\.yml)?|\.pnpmfile\.cjs|\.[\w-]+-versions?|uv\.toml|binding\.gyp)$|^patches\//;

/** Computes a digest that is equal for two commits if `setup` would find the same inputs in both. */
export function hashSetupInputs(entries: readonly TreeEntry[], inputs: SetupInputs): string {
  const [read, listed] = [new Set(inputs.read), new Set(inputs.listed)];
  const lines = new Set<string>();
  for (const { mode, id, path: name } of entries) {
    const steps = [name, ...listParents(name), "."];
    const always = mode === SUBMODULE_MODE || declaresDependencies(name) || TOOL_SETTINGS.test(name);
    if (always || steps.some((step) => read.has(step))) lines.add(`${mode} ${id} ${name}`);
    steps.forEach((step, index) => listed.has(steps[index + 1] ?? "") && lines.add(step));
  }
  return computeSha256([...lines].join("\0"));
}

function recordsReads(folder: string): boolean {
  const probe = path.join(folder, "read-probe");
  fs.writeFileSync(probe, "?");
  fs.utimesSync(probe, 0, 1);
  fs.readFileSync(probe);
  return fs.statSync(probe).atimeMs > 0;
}

/**
 * Starts to watch a checkout's files through their access times. A process that resets an access time changes the
 * file's ctime, so it is noticed too. The returned function lists the files used since then. Returns undefined if the
 * disk does not record reads.
 */
export function watchReads({ tree, folder }: Checkout, entries: readonly TreeEntry[]): (() => SetupInputs) | undefined {
  if (!recordsReads(folder)) return undefined;
  const names = new Set([".", ...entries.flatMap(({ path: name }) => [name, ...listParents(name)])]);
  const watched = [...names].flatMap((name) => {
    const file = path.join(tree, name);
    const stat = lstatIfThere(file);
    if (!stat) return [];
    // Linux records a read only if the last one is no later than the last change.
    if (stat.atimeMs < stat.mtimeMs) return { name, file, before: stat };
    fs.lutimesSync(file, 0, stat.mtimeMs / 1000);
    return { name, file, before: fs.lstatSync(file) };
  });
  return () => {
    const inputs: SetupInputs = { read: [], listed: [] };
    for (const { name, file, before } of watched) {
      const now = lstatIfThere(file);
      const read = now?.atimeMs !== before.atimeMs;
      if (before.isDirectory() ? read : read || now?.ctimeMs !== before.ctimeMs)
        (before.isDirectory() ? inputs.listed : inputs.read).push(name);
    }
    return inputs;
  };
}

function splitWords(command: string): string[] {
  return command
    .split(/[\s"'=;&|()<>]+/)
    .map((word) => path.posix.normalize(word))
    .filter((word) => word !== ".");
}

const SHELL_SCRIPT = /\.(ba)?sh$/;
const SCRIPT_BYTES = 64 * 1024;
/** These commands read the commit from git's own files, and leave the access times in the checkout as they are. */
const READS_THROUGH_GIT = /\bgit[\s"',[]+(archive|cat-file|ls-files|ls-tree|show)(?![\w-])/;

/** Returns the scripts that `setup` read, without their comments. */
function readScripts(tree: string, command: string, read: readonly string[]): string[] {
  const named = new Set(splitWords(command));
  return read
    .filter((name) => SHELL_SCRIPT.test(name) || (named.has(name) && !declaresDependencies(name)))
    .flatMap((name) => {
      const file = path.join(tree, name);
      const stat = lstatIfThere(file);
      if (!stat?.isFile() || stat.size > SCRIPT_BYTES) return [];
      return fs.readFileSync(file, "utf8").replace(/^[ \t]*(#|\/\/).*/gm, "");
    });
}

/**
 * Lists the files that the command or its scripts name, and the paths that they name but the commit lacks. They may have
 * asked whether such a path exists, which no access time shows.
 */
export function listSoughtFiles(
  tree: string,
  command: string,
  read: readonly string[],
  entries: readonly TreeEntry[],
): string[] {
  const text = [command, ...readScripts(tree, command, read)].join("\n");
  if (READS_THROUGH_GIT.test(text)) return ["."];
  // A glob stands for the folder in which it looks.
  const sought = new Set(splitWords(text).map((word) => word.replace(/\/([^/*?]*[*?].*)?$/, "")));
  for (const { path: name } of entries) for (const folder of listParents(name)) sought.delete(folder);
  return [...sought];
}

const PACKAGE_FOLDERS = /(^|\/)(node_modules|\.?venv|vendor|\.yarn|\.pnp\.\w+|\.bundle|Pods)(\/|$)/;

/**
 * Guesses the inputs when reads cannot be observed. Installed packages depend on the manifests and on the scripts that
 * the command names. Any other output may depend on any file.
 */
export function assumeInputs(command: string, outputs: readonly string[]): SetupInputs {
  return { read: outputs.every((name) => PACKAGE_FOLDERS.test(name)) ? splitWords(command) : ["."], listed: [] };
}
