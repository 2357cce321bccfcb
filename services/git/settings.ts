// Reads those of the user's git settings that a checkout needs in order to treat files as the user's own does.
import fs from "node:fs";
import path from "node:path";
import { readIfThere } from "../system/durable.js";
import { Git } from "./git.js";

/** A repository, or one of its submodules. */
export interface GitOrigin {
  /** The user's checkout of it. */
  root: string;
  gitDir: string;
  objectFormat: string;
}

/** Values by key. As git prints a key, its section and its name are in lower case. */
export type GitSettings = Record<string, string>;

export const PATH_SETTINGS = ["core.excludesfile", "core.attributesfile", "lfs.storage"];
const CARRIED = [
  ...["autocrlf", "eol", "filemode", "symlinks", "ignorecase", "precomposeunicode"].map((name) => `core.${name}`),
  ...PATH_SETTINGS,
  "user.name",
  "user.email",
];

const cache = new Map<string, { version?: string; settings: Promise<GitSettings> }>();

async function listSettings(git: Git): Promise<GitSettings> {
  const settings: GitSettings = {};
  for (const entry of (await git.run(["config", "-z", "--list"])).split("\0")) {
    const [key = "", ...lines] = entry.split("\n");
    if (CARRIED.includes(key) || key.startsWith("filter."))
      settings[key] = lines.length > 0 ? lines.join("\n") : "true";
  }
  return settings;
}

/** The settings in force for a git directory, from every config file. They are read again when its own file changes. */
export function readSettings(gitDir: string): Promise<GitSettings> {
  const version = readIfThere(path.join(gitDir, "config"));
  let entry = cache.get(gitDir);
  if (!entry || entry.version !== version) {
    entry = { version, settings: listSettings(openGitDirectory(gitDir)) };
    cache.set(gitDir, entry);
    entry.settings.catch(() => cache.delete(gitDir));
  }
  return entry.settings;
}

/** Like `readSettings`, with the filters of the checkout too. On a cluster's worker, `gitDir` is only a mirror. */
export async function readOriginSettings({ root, gitDir }: GitOrigin): Promise<GitSettings> {
  const settings = await readSettings(gitDir);
  const dotGit = path.join(root, ".git");
  if (dotGit === gitDir || !fs.existsSync(dotGit)) return settings;
  const filters = Object.entries(await readSettings(dotGit)).filter(([key]) => key.startsWith("filter."));
  return { ...settings, ...Object.fromEntries(filters) };
}

/** Runs git on a git directory alone. A submodule's config may name a work tree that does not exist. */
export function openGitDirectory(gitDir: string): Git {
  return new Git("/", { GIT_DIR: gitDir, GIT_WORK_TREE: "/" });
}

/** Reads a value as git reads a boolean. */
export function isOn(value = "false"): boolean {
  return !["false", "no", "off", "0", ""].includes(value.toLowerCase());
}
