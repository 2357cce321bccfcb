// Reads the settings that a team and a user have given an agent program, and keeps those that may take effect: what
// restricts or instructs the agent, and the user's own choice of login and model. The program never loads the rest.
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { type ParseError, parse as parseJsonc, printParseErrorCode } from "jsonc-parser";
import picomatch from "picomatch";
import { parse as parseToml } from "smol-toml";
import type { AgentSettings, Variables } from "../../src/agents/spec.js";
import { CannotGoOn, describeError } from "../../src/base/errors.js";
import { LIMITS } from "../../src/base/limits.js";
import { toOneLine } from "../../src/base/text/escape.js";
import { isRecord } from "../../src/documents/document.js";
import { listIfThere } from "../system/durable.js";
import { isWithin, resolveLinks } from "../system/paths.js";
import { parseCodexRules } from "./codex-rule-files.js";

export interface SettingsFile {
  file: string;
  /** Whether it lies among the program's own files, and not in the repository. */
  atHome: boolean;
  /** The settings that take effect, by their dotted keys. */
  honoured: Record<string, unknown>;
  ignored: string[];
}

export interface SettingsPlaces {
  /** The variables that the agent's entry and account add to the environment. */
  variables: Variables;
  /** The user's checkout, and the files that git tracks in it. */
  root: string;
  tracked: readonly string[];
  /** A checkout of the commit on which the attempt starts. */
  base?: string;
}

/** Reads a file's text. A link that leads out of `inside` is not followed. */
export function readText(name: string, inside = "/"): string {
  const file = resolveLinks(name);
  if (file === undefined || !isWithin(resolveLinks(inside) ?? inside, file)) return "";
  const stat = fs.statSync(file);
  return stat.isFile() && stat.size <= LIMITS.planBytes ? new TextDecoder().decode(fs.readFileSync(file)) : "";
}

/** Lists the files that a path stands for. Its last part may be a glob. */
function expandName(pattern: string): string[] {
  const [folder, name] = [path.dirname(pattern), path.basename(pattern)];
  if (!name.includes("*")) return [pattern];
  const entries = fs.existsSync(`${folder}/`) ? listIfThere(folder) : [];
  return entries.flatMap((entry) => (picomatch.isMatch(entry, name) ? path.join(folder, entry) : [])).sort();
}

/** A list of rules, as Codex and Gemini CLI have them, becomes one key for each decision, such as `rule.deny`. */
function groupRules(settings: Record<string, unknown>): Record<string, unknown> {
  if (!Array.isArray(settings.rule)) return settings;
  const rule: Record<string, unknown[]> = {};
  for (const one of settings.rule.filter(isRecord)) (rule[String(one.decision)] ??= []).push(one);
  return { ...settings, rule };
}

function parseSettings(file: string, text: string): Record<string, unknown> {
  if (file.endsWith(".toml")) return groupRules(parseToml(text));
  if (file.endsWith(".rules")) return groupRules({ rule: parseCodexRules(text) });
  const errors: ParseError[] = [];
  const value: unknown = parseJsonc(text, errors, { allowTrailingComma: true, allowEmptyContent: true });
  const [first] = errors;
  if (!first) return isRecord(value) ? value : {};
  throw new Error(`${printParseErrorCode(first.error)} on line ${text.slice(0, first.offset).split("\n").length}`);
}

/** Lists a file's settings by dotted keys. It goes into a group only as far as one of `keys` does. */
function flatten(settings: Record<string, unknown>, keys: readonly string[], group = ""): [string, unknown][] {
  return Object.entries(settings).flatMap(([name, value]): [string, unknown][] => {
    const key = `${group}${name}`;
    const isSplit = isRecord(value) && keys.some((one) => one.startsWith(`${key}.`));
    return isSplit ? flatten(value, keys, `${key}.`) : [[key, value]];
  });
}

export function listPersonalFiles(spec: AgentSettings, variables: Variables): string[] {
  const env = { ...process.env, ...variables };
  return spec.personalFiles(env, env.HOME ?? os.homedir()).flatMap(expandName);
}

/** Reads the files in the order in which the program would, so that a later one overrides an earlier one. */
export function readSettingsFiles(spec: AgentSettings | undefined, places: SettingsPlaces): SettingsFile[] {
  if (!spec) return [];
  const { variables, root, tracked, base } = places;
  const listIn = (folder: string): string[] =>
    [...spec.repositoryFiles, ...(spec.localFiles ?? [])].flatMap((name) => expandName(path.join(folder, name)));
  const local = (spec.localFiles ?? []).filter((name) => !tracked.includes(name)).map((name) => path.join(root, name));
  const sources = [
    ...listPersonalFiles(spec, variables).map((file) => ({ file, origin: "home", text: readText(file) })),
    ...(base === undefined ? [] : listIn(base).map((file) => ({ file, origin: "base", text: readText(file, base) }))),
    // A restriction holds from the moment that the user saves it, whether or not it is committed.
    ...listIn(root).map((file) => ({ file, origin: local.includes(file) ? "local" : "root", text: readText(file) })),
  ];
  return sources.flatMap(({ file, origin, text }): SettingsFile[] => {
    if (text.trim() === "") return [];
    const personal = origin === "home" || origin === "local" ? spec.personalKeys : [];
    const keys = [...spec.restrictingKeys, ...(personal === "all" ? [] : personal)];
    let entries: [string, unknown][];
    try {
      entries = flatten(parseSettings(file, text), keys).filter(([key]) => key !== "$schema");
    } catch (error) {
      // The user cannot mend a commit that the run has made, and the same file in their checkout is read as well.
      if (origin === "base" || spec.restrictingKeys.length === 0) return [];
      const cause = toOneLine(describeError(error).split("\n")[0] ?? "", 200);
      throw new CannotGoOn(`${file} cannot be read, so its restrictions would not hold: ${cause}. Mend that file.`);
    }
    const isHonoured = (key: string): boolean => personal === "all" || keys.includes(key);
    const honoured = Object.fromEntries(entries.filter(([key]) => isHonoured(key)));
    return [
      {
        file,
        atHome: origin === "home",
        honoured,
        ignored: entries.map(([key]) => key).filter((key) => !isHonoured(key)),
      },
    ];
  });
}

/** Returns each setting's value in the last file that has it. */
export function mergeSettings(files: readonly SettingsFile[]): Record<string, unknown> {
  return Object.fromEntries(files.flatMap(({ honoured }) => Object.entries(honoured)));
}

/** Returns the items of a setting that is a list, from all the files. */
export function collectSetting(files: readonly SettingsFile[], key: string): unknown[] {
  return [...new Set(files.flatMap(({ honoured }): unknown => honoured[key] ?? []))];
}

export function collectTexts(files: readonly SettingsFile[], key: string): string[] {
  return collectSetting(files, key).filter((item) => typeof item === "string");
}
