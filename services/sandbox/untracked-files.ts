// The checkout covers the user's own, so the user's untracked files are out of sight too. This file lets in those that
// the plan or the config names, and explains a failure that the others may have caused.
import fs from "node:fs";
import path from "node:path";
import { listSome } from "../../src/base/text/clip.js";
import { findProgram } from "../system/environment.js";
import { isWithin, resolveLinks } from "../system/paths.js";
import { isMissing, listParents } from "../system/trees.js";
import type { Sandbox } from "./layout.js";
import { askGit, findNamesIn, listTrackedNames } from "./user-paths.js";

const SCRIPT = /\.(\w?[jt]s|py|sh|rb|php|pl)$/;

/** Returns a test of whether the user has a name that neither git nor the checkout has. It asks git at most once. */
function createUntrackedTest({ cwd, tree }: Sandbox): (name: string) => boolean {
  let tracked: Set<string> | undefined;
  return (name) => isMissing(tree, name) && !(tracked ??= listTrackedNames(cwd)).has(name);
}

function isHidden({ cwd, hidden }: Sandbox, name: string): boolean {
  const file = resolveLinks(path.join(cwd, name)) ?? "";
  // A hidden folder that holds the whole repository does not hide the repository.
  const folders = hidden.flatMap((one) => resolveLinks(one) ?? []).filter((folder) => !isWithin(folder, cwd));
  return folders.some((folder) => isWithin(folder, file));
}

/**
 * Lists the user's untracked files and folders that these texts name by absolute path. A program needs the files
 * around it, so it stands for the outermost untracked folder that holds it.
 */
export function listNamedFiles(sandbox: Sandbox, texts: readonly string[]): string[] {
  const { cwd } = sandbox;
  const isUntracked = createUntrackedTest(sandbox);
  const named = findNamesIn(texts.join("\n"), cwd).filter((name) => isUntracked(name) && !isHidden(sandbox, name));
  return named.map((name) => {
    const isProgram = SCRIPT.test(name) || findProgram(path.join(cwd, name)) !== undefined;
    return path.join(cwd, (isProgram ? listParents(name).findLast(isUntracked) : undefined) ?? name);
  });
}

const linesByRoot = new Map<string, string>();

/** Reads the lines of tracked files that spell out the path of the user's checkout. */
function readLinesWithRoot(root: string): string {
  const lines = linesByRoot.get(root) ?? askGit(root, ["grep", "-IhF", "-e", `${root}/`, "--", ":!*.md"]);
  linesByRoot.set(root, lines);
  return lines;
}

/** Names the cure if a failed command may have looked for an untracked file of the user's that it could not see. */
export function explainUnseenFiles(sandbox: Sandbox | undefined, command: string, output: string): string | undefined {
  if (!sandbox || !fs.existsSync(sandbox.cwd)) return undefined;
  const { cwd, readable, writable, mentions } = sandbox;
  const shown = [...readable, ...writable, ...listNamedFiles(sandbox, [command, ...mentions])];
  const isShown = (name: string): boolean =>
    shown.some((one) => !isWithin(one, cwd) && isWithin(one, path.join(cwd, name)));
  const isUntracked = createUntrackedTest(sandbox);
  const names = findNamesIn([command, output, readLinesWithRoot(cwd)].join("\n"), cwd);
  const unseen = names.filter((name) => isUntracked(name) && !isShown(name));
  if (unseen.length === 0) return undefined;
  return `It could not see ${listSome(unseen, 3)}, which ${cwd} has but git does not. If it needs that, and \`setup\` cannot make it, list it under \`link\` in the config.`;
}
