// Puts the old harness back into a file that also holds other things. New dependencies and build rules stay, because
// the new source may need them.
import { isRecord } from "../../documents/document.js";
import { type Part, makeBlocks, parseManifest, scriptsOf, sections } from "./manifests.js";
import { RUNNER, type Reach } from "./reach.js";

export interface Restoring {
  reach: Reach;
  /** The stems of the source files that the change adds or deletes. */
  sources: ReadonlySet<string>;
}

const CHECKING = /test|spec|check|verif|valid|lint|gate|smoke|e2e|cover|assert|(^|[^a-z])(ci|qa)($|[^a-z])/i;
const NEUTERED = /\|\|\s*(true|:|exit 0|echo)|;\s*(true|exit 0)\s*$|^\s*@?(true|:|exit 0|echo [^&;|>]*)?\s*$/;
const RUNNER_KEYS = ["jest", "mocha", "ava", "tap", "vitest", "c8", "nyc"];
const RUNNER_PACKAGE = /^(jest|vitest|mocha|ava|tape?|chai|expect|node|npm)$/;

/** The new text with its old harness. Undefined if the file is of no such kind; the same text if that part is unchanged. */
export function restoreOldTestConfig(path: string, before: string, after: string, how: Restoring): string | undefined {
  const name = path.slice(path.lastIndexOf("/") + 1);
  if (name === "package.json") return packageJson(before, after, how.reach);
  if (/^(GNUm|m|M)akefile$|\.mk$|^justfile$/.test(name)) return makefile(before, after, how);
  if (/^(pyproject\.toml|setup\.cfg|tox\.ini)$/.test(name)) {
    const judged = ({ names }: Part): boolean => /pytest|coverage|testenv|^(tool\.)?tox/.test(names[0] ?? "");
    return swapped(sections(before), sections(after), judged) ?? after;
  }
  return name === "Cargo.toml" ? cargoToml(before, after) : undefined;
}

/** A script or a target that judges, as opposed to one that builds. */
function judges(name: string, old: string, now: string): boolean {
  return CHECKING.test(name) || RUNNER.test(old) || (NEUTERED.test(now) && !NEUTERED.test(old));
}

function packageJson(before: string, after: string, { entries }: Reach): string {
  const [old, now] = [parseManifest(before), parseManifest(after)];
  const [oldScripts, scripts] = [scriptsOf(before), scriptsOf(after)];
  const restored: Record<string, unknown> = { ...now };
  for (const key of RUNNER_KEYS) restored[key] = old[key];
  for (const name of entries) {
    const [was, is] = [oldScripts[name], scripts[name]];
    // A script that did not exist weakens nothing, unless it runs before or after one that did.
    const hook = /^(pre|post)/.test(name) && Object.hasOwn(oldScripts, name.replace(/^(pre|post)/, ""));
    if (was !== is && (was !== undefined || hook) && judges(name, was ?? "", is ?? "")) {
      restored.scripts = { ...(restored.scripts as object), [name]: was };
    }
  }
  for (const key of ["dependencies", "devDependencies", "overrides"]) {
    const [was, is] = [old[key], now[key]];
    for (const [name, range] of Object.entries(isRecord(is) ? is : {})) {
      if (!RUNNER_PACKAGE.test(name) || !/^(file|link|npm):|^\.{0,2}\//.test(String(range))) continue;
      restored[key] = { ...(restored[key] as object), [name]: isRecord(was) ? was[name] : undefined };
    }
  }
  return JSON.stringify(restored) === JSON.stringify(now) ? after : `${JSON.stringify(restored, undefined, 2)}\n`;
}

const meaning = (text: string): string =>
  text
    .replace(/^\s*#.*/gm, "")
    .replace(/\s+/g, " ")
    .trim();
const keyOf = ({ names }: Part): string => names.join(" ");
const textOf = (parts: readonly Part[], key: string): string =>
  parts.flatMap((part) => (keyOf(part) === key ? part.text : [])).join("\n");

/** The new parts, with the old ones in place of those that are judged and differ. Undefined if none does. */
function swapped(old: readonly Part[], now: readonly Part[], judged: (part: Part) => boolean): string | undefined {
  const differs = (key: string): boolean => meaning(textOf(old, key)) !== meaning(textOf(now, key));
  const keys = new Set([...old, ...now].filter(judged).map(keyOf).filter(differs));
  if (keys.size === 0) return undefined;
  const pending = new Set(keys);
  const kept = now.map((part) =>
    keys.has(keyOf(part)) ? (pending.delete(keyOf(part)) ? textOf(old, keyOf(part)) : "") : part.text,
  );
  return `${[...kept, ...[...pending].map((key) => textOf(old, key))].join("\n")}\n`;
}

function makefile(before: string, after: string, { reach, sources }: Restoring): string {
  const [old, now] = [makeBlocks(before), makeBlocks(after)];
  const recipe = (parts: readonly Part[], key: string): string =>
    textOf(parts, key)
      .replace(/^.*\n?/, "")
      .trim();
  const judging = old.filter(
    (part) =>
      part.kind === "rule" &&
      part.names.some((name) => reach.entries.has(name)) &&
      (judges(keyOf(part), part.text, recipe(now, keyOf(part))) || CHECKING.test(part.text.split("\n")[0] ?? "")),
  );
  if (judging.length === 0) return after;
  let used = judging.map(({ text }) => text).join("\n");
  for (const { kind, names, text } of old.toReversed())
    if (kind === "variable" && used.includes(`${names[0]}`)) used += text;

  /** It differs only in the source files that it lists. */
  const listsSources = (key: string): boolean => {
    const words = (parts: readonly Part[]): string[] =>
      meaning(textOf(parts, key))
        .split(" ")
        .filter((word) => !sources.has(word.replace(/.*\/|\..*/g, "")));
    return words(old).join() === words(now).join();
  };
  const judged = (part: Part): boolean => {
    const key = keyOf(part);
    if (part.kind === "directive") return /^(-?include|export)\b/.test(key);
    if (/^(\.IGNORE|\.ONESHELL|\.SHELLFLAGS|\.DEFAULT_GOAL|SHELL|MAKEFLAGS|PATH)$/.test(key)) return true;
    const variable =
      part.kind === "variable" &&
      (new RegExp(`\\$[({]${key.replace(/\W/g, ".")}\\b`).test(used) || part.text.startsWith("export"));
    return (variable || judging.some((rule) => keyOf(rule) === key)) && !listsSources(key);
  };
  return swapped(old, now, judged) ?? after;
}

const CARGO_KEY =
  /^\s*(autotests|test|doctest|harness|default-members|default|exclude|overflow-checks|debug-assertions)\s*=.*/gm;

function cargoToml(before: string, after: string): string {
  const [old, now] = [sections(before), sections(after)];
  const settings = (parts: readonly Part[], key: string): string => textOf(parts, key).match(CARGO_KEY)?.join() ?? "";
  const members = (parts: readonly Part[]): string[] =>
    /^members\s*=\s*\[[^\]]*/m.exec(textOf(parts, "workspace"))?.[0].match(/"[^"]+"/g) ?? [];
  const judged = (part: Part): boolean => {
    const key = keyOf(part);
    if (key === "workspace" && members(old).some((member) => !members(now).includes(member))) return true;
    return key === "test" || (!key.includes("dependencies") && settings(old, key) !== settings(now, key));
  };
  return (before === "" ? undefined : swapped(old, now, judged)) ?? after;
}
