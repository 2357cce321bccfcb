// Writes a git directory that borrows a repository's objects, and has no remote, hook or branch.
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

/** Matches the repository's own settings that decide how files are read and written, and who commits. */
const CARRIED = String.raw`^(filter\.lfs\.|lfs\.storage$|core\.(autocrlf|eol|excludesfile|attributesfile)$|user\.(name|email)$)`;
const MAY_BE_CARRIED = /lfs|autocrlf|eol|excludesfile|attributesfile|\[user|\[include/i;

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

const carried = new Map<string, Promise<Record<string, string>>>();

async function readCarried(gitDir: string): Promise<Record<string, string>> {
  const file = path.join(gitDir, "config");
  if (!MAY_BE_CARRIED.test(readIfThere(file) ?? "")) return {};
  const query = ["config", "--file", file, "--includes", "-z", "--get-regexp", CARRIED];
  const entries = (await new Git(gitDir).runOrUndefined(query))?.split("\0").filter(Boolean) ?? [];
  return Object.fromEntries(
    entries.map((entry) => [entry.split("\n", 1)[0] ?? "", /\n(.*)/s.exec(entry)?.[1] ?? "true"]),
  );
}

function readCarriedSettings(gitDir: string): Promise<Record<string, string>> {
  const settings = carried.get(gitDir) ?? readCarried(gitDir);
  carried.set(gitDir, settings);
  return settings;
}

export async function findLfsStorage(gitDir: string): Promise<string> {
  return path.resolve(gitDir, (await readCarriedSettings(gitDir))["lfs.storage"] ?? "lfs");
}

function buildFormatSettings(objectFormat: string): Record<string, string> {
  return objectFormat === "sha1"
    ? { "core.repositoryFormatVersion": "0" }
    : { "core.repositoryFormatVersion": "1", "extensions.objectFormat": objectFormat };
}

/** The config of the private git directory, and of the one that agents and gates see. */
export async function buildGitConfigs({ gitDir, objectFormat }: GitOrigin): Promise<{ own: string; seen: string }> {
  const users = Object.fromEntries(
    Object.entries(await readCarriedSettings(gitDir)).filter(([key]) => key !== "lfs.storage"),
  );
  const common = { ...users, ...buildFormatSettings(objectFormat), "core.bare": "false", "core.fileMode": "true" };
  return {
    own: formatConfig({ ...common, ...PRIVATE, "lfs.storage": await findLfsStorage(gitDir) }),
    seen: formatConfig(common),
  };
}

function formatConfig(settings: Record<string, string | undefined>): string {
  const lines = Object.entries(settings).map(([key, value]) => {
    const [section, ...rest] = key.split(".");
    const name = rest.pop();
    return `[${section}${rest.length > 0 ? ` "${rest.join(".")}"` : ""}]\n${name} = ${JSON.stringify(value)}\n`;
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
  // Paths mean nothing on another machine.
  const settings = Object.entries(await readCarriedSettings(gitDir)).filter(([key]) => !/(file|storage)$/.test(key));
  return { objectFormat, settings: Object.fromEntries(settings), files: readBorrowedFiles(gitDir) };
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
