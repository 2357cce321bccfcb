// Finds and reads the config.
import fs from "node:fs";
import path from "node:path";
import { describeError } from "../../src/base/errors.js";
import { checkConfig } from "../../src/config/check.js";
import { CONFIG_NAMES, type Config } from "../../src/config/schema.js";
import type { Document } from "../../src/documents/document.js";
import { parseData } from "../../src/documents/parse.js";
import { type Problem, refuse } from "../../src/documents/problems.js";
import { importDefault } from "../system/modules.js";
import { readUserFile, toCanonicalPath, toDisplayName } from "./user-files.js";

export interface LoadedConfig {
  /** Absent when there is no config. */
  file?: string;
  /** The folder that the config's paths are relative to. */
  folder: string;
  config: Config;
  document: Document;
  problems: Problem[];
}

export function createEmptyConfig(root: string): LoadedConfig {
  return { folder: root, config: {}, document: { file: "config", value: {}, lineOf: () => undefined }, problems: [] };
}

/** Reads `chosen`, or else the one config at `root`. */
export async function loadConfig(root: string, chosen?: string): Promise<LoadedConfig> {
  const found = CONFIG_NAMES.filter((name) => fs.existsSync(path.join(root, name)));
  const [first] = found;
  if (chosen === undefined && first !== undefined && found.length > 1) {
    refuse(first, `there are several configs: ${found.join(", ")}. Keep one, or choose with --config FILE.`);
  }
  const named = chosen ?? (first && path.join(root, first));
  if (named === undefined) return createEmptyConfig(root);
  const file = toCanonicalPath(named);
  const document = await readConfig(file);
  return { file, folder: path.dirname(file), document, ...checkConfig(document) };
}

async function readConfig(file: string): Promise<Document> {
  const name = toDisplayName(file);
  const text = readUserFile(file, "config");
  if (!/\.[cm]?[jt]s$/.test(file)) return parseData(name, text);
  const value = await loadQuietly(() => importDefault(file)).catch((error: unknown) =>
    refuse(name, `does not load: ${describeError(error)}`),
  );
  if (typeof value === "function") refuse(name, "exports a function. Export the config itself: export default { … }");
  // A module's values have no positions, so the first line that names the key is used.
  const lineOf: Document["lineOf"] = (keys) => {
    const key = keys.findLast((part) => typeof part === "string") ?? "";
    return text.split("\n").findIndex((line) => line.replace(/["']/g, "").includes(`${key}:`)) + 1 || undefined;
  };
  return { file: name, value, lineOf };
}

/** Standard output is for results, so what a config prints as it loads goes to standard error. */
async function loadQuietly<T>(load: () => Promise<T>): Promise<T> {
  process.stdout.write = process.stderr.write.bind(process.stderr);
  try {
    return await load();
  } finally {
    Reflect.deleteProperty(process.stdout, "write");
  }
}
