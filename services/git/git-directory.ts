// Writes a git directory that borrows a repository's objects, and has no remote or hook.
import fs from "node:fs";
import path from "node:path";
import { readIfThere } from "../system/durable.js";
import { listFilters, redirectFilters } from "./filters.js";
import { type GitOrigin, type GitSettings, PATH_SETTINGS, readOriginSettings, readSettings } from "./settings.js";

/** Overrides those of the user's settings that would make git skip or misread files here. */
const PRIVATE: Record<string, string> = {
  "core.ignoreStat": "false",
  "core.untrackedCache": "false",
  "core.splitIndex": "false",
  "core.sparseCheckout": "false",
  "core.safecrlf": "false",
  "core.trustctime": "true",
  "core.checkStat": "default",
  "submodule.recurse": "false",
  // There is no remote to ask, so a file that the user has not fetched stays a pointer.
  "lfs.skipDownloadErrors": "true",
};

const BORROWED = ["info/exclude", "info/attributes", "shallow"];

export async function findLfsStorage(gitDir: string): Promise<string> {
  return path.resolve(gitDir, (await readSettings(gitDir))["lfs.storage"] ?? "lfs");
}

function buildFormatSettings(objectFormat: string): Record<string, string> {
  return objectFormat === "sha1"
    ? { "core.repositoryFormatVersion": "0" }
    : { "core.repositoryFormatVersion": "1", "extensions.objectFormat": objectFormat };
}

const omit = (settings: GitSettings, isOmitted: (key: string) => boolean): GitSettings =>
  Object.fromEntries(Object.entries(settings).filter(([key]) => !isOmitted(key)));

/** A filter's command may hold a password, and its keys are out of reach anywhere but in the user's checkout. */
const isOfOwnFilter = (key: string): boolean => key.startsWith("filter.") && !key.startsWith("filter.lfs.");

/**
 * The config of the private git directory, and of the one that agents and gates see. `diskIgnoresCase` is about the disk
 * that holds the checkout. If git were told otherwise, it would overlook a file whose name differs from another's by case.
 */
export async function buildGitConfigs(
  origin: GitOrigin,
  diskIgnoresCase: boolean,
): Promise<{ own: string; seen: string }> {
  const { root, gitDir, objectFormat } = origin;
  const users = omit(await readOriginSettings(origin), (key) => key === "lfs.storage");
  // git reads a relative path from the top of the checkout, and such a file is seldom committed.
  for (const key of PATH_SETTINGS)
    if (/^[^~%]/.test(users[key] ?? "")) users[key] = path.resolve(root, users[key] ?? "");
  const common = { ...users, ...buildFormatSettings(objectFormat), "core.bare": "false" };
  const own = { "core.ignorecase": `${diskIgnoresCase}`, "lfs.storage": await findLfsStorage(gitDir) };
  return {
    own: formatConfig({ ...common, ...redirectFilters(users, root), ...PRIVATE, ...own }),
    seen: formatConfig(omit(common, isOfOwnFilter)),
  };
}

function formatConfig(settings: Record<string, string | undefined>): string {
  const lines = Object.entries(settings).map(([key, value]) => {
    const [section, ...rest] = key.split(".");
    const name = rest.pop();
    return `[${section}${rest.length > 0 ? ` ${JSON.stringify(rest.join("."))}` : ""}]\n${name} = ${JSON.stringify(value)}\n`;
  });
  return lines.join("");
}

export function writeGitDirectory(folder: string, { gitDir }: GitOrigin, head: string, config: string): void {
  const alternates = `${path.join(gitDir, "objects")}\n`;
  writeFiles(folder, {
    HEAD: `${head}\n`,
    config,
    "objects/info/alternates": alternates,
    ...readBorrowedFiles(gitDir),
  });
}

/** The settings that a copy of the repository needs in order to read and write files as the original does. */
export interface OriginDescription {
  objectFormat: string;
  settings: Record<string, string>;
  files: Record<string, string | undefined>;
}

export async function describeOrigin({ gitDir, objectFormat }: GitOrigin): Promise<OriginDescription> {
  const all = await readSettings(gitDir);
  // Paths mean nothing on another machine.
  const settings = omit(all, (key) => PATH_SETTINGS.includes(key) || isOfOwnFilter(key));
  // A worker must bring its own command for each filter. Without one, git then fails and stores nothing unfiltered.
  for (const name of listFilters(all)) settings[`filter.${name}.required`] = "true";
  return { objectFormat, settings, files: readBorrowedFiles(gitDir) };
}

export function writeBareDirectory(folder: string, { objectFormat, settings, files }: OriginDescription): void {
  const config = formatConfig({ ...settings, ...buildFormatSettings(objectFormat), "core.bare": "true" });
  const all = { ...Object.fromEntries(BORROWED.map((name) => [name, undefined])), ...files };
  // Other processes may be reading these files, so only those that changed are rewritten.
  const changed = Object.entries({ HEAD: "ref: refs/heads/none\n", config, ...all }).filter(
    ([name, text]) => readIfThere(path.join(folder, name)) !== text,
  );
  fs.mkdirSync(path.join(folder, "refs/heads"), { recursive: true });
  writeFiles(folder, Object.fromEntries(changed));
}

function readBorrowedFiles(gitDir: string): Record<string, string | undefined> {
  return Object.fromEntries(BORROWED.map((name) => [name, readIfThere(path.join(gitDir, name))]));
}

function writeFiles(folder: string, files: Record<string, string | undefined>): void {
  for (const name of ["refs", "info", "objects/info"]) fs.mkdirSync(path.join(folder, name), { recursive: true });
  for (const [name, text] of Object.entries(files)) {
    if (text === undefined) fs.rmSync(path.join(folder, name), { force: true });
    else fs.writeFileSync(path.join(folder, name), text);
  }
}
