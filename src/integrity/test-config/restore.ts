// Puts the old test config back into a file that also holds other things. New dependencies and build rules stay,
// because the new source may need them.
import { isRecord } from "../../documents/document.js";
import { type Part, joinPartsNamed, namePart, restoreParts, stripConfigText } from "../../runners/config/parts.js";
import { RUNNERS, startsRunner } from "../../runners/index.js";
import type { ChangedFile } from "../files.js";
import { getStem } from "../roles.js";
import { AS_BEFORE, type Edits, type Tree } from "../tree.js";
import { makeBlocks, parseManifest, readScripts } from "./manifests.js";
import type { Reach } from "./reach.js";

interface Restoring {
  reach: Reach;
  /** The stems of the source files that the change adds or deletes. */
  sources: ReadonlySet<string>;
}

const CHECKING = /test|spec|check|verif|valid|lint|gate|smoke|e2e|cover|assert|(^|[^a-z])(ci|qa)($|[^a-z])/i;
const NEUTERED = /\|\|\s*(true|:|exit 0|echo)|;\s*(true|exit 0)\s*$|^\s*@?(true|:|exit 0|echo [^&;|>]*)?\s*$/;
const RUNNER_KEYS = RUNNERS.flatMap(({ packageJsonKeys = [] }) => packageJsonKeys);
const TEST_PACKAGES = new Set([...RUNNERS.flatMap(({ npmPackages = [] }) => npmPackages), "chai", "expect"]);

/** Returns the edits that undo what the change does to the test config. */
export function restoreTestConfigs(files: readonly ChangedFile[], reach: Reach, tree: Tree): Edits {
  const moved = files.filter(({ role, status }) => role === "source" && status !== "modified");
  const sources = new Set(moved.map(({ path }) => getStem(path)));
  const edits: Edits = new Map();
  for (const { path, role, status, before, after } of files) {
    const isReadFirst = status === "added" && /^(GNUm|m)akefile$/.test(path) && tree.paths.includes("Makefile");
    // A new file that the gate names has no old version, and the gate cannot run without it.
    const isNeeded = status === "added" && reach.named.has(path) && !reach.loaded.has(path);
    if (isReadFirst || (role === "test-config" && !isNeeded)) edits.set(path, AS_BEFORE);
    if (isReadFirst || role !== "source") continue;
    const restored = restoreOldTestConfig(path, before, after, { reach, sources }) ?? after;
    if (restored !== after) edits.set(path, status === "deleted" ? AS_BEFORE : restored);
  }
  return edits;
}

/**
 * Returns the new text with its old test config, which is `after` itself if the config is unchanged. Returns undefined
 * for a kind of file that holds no test config.
 */
function restoreOldTestConfig(path: string, before: string, after: string, how: Restoring): string | undefined {
  const name = path.slice(path.lastIndexOf("/") + 1);
  if (name === "package.json") return restorePackageJson(before, after, how.reach);
  if (/^(GNUm|m|M)akefile$|\.mk$|^justfile$/.test(name)) return restoreMakefile(before, after, how);
  // Several runners may keep their config in one file, so each one restores its part in turn.
  return RUNNERS.reduce<string | undefined>(
    (text, runner) => runner.restoreConfig?.(path, before, text ?? after) ?? text,
    undefined,
  );
}

/** Whether a script or a target checks the code, as opposed to building it. */
function judges(name: string, old: string, now: string): boolean {
  return CHECKING.test(name) || startsRunner(old) || (NEUTERED.test(now) && !NEUTERED.test(old));
}

function restorePackageJson(before: string, after: string, { entries }: Reach): string {
  const [old, now] = [parseManifest(before), parseManifest(after)];
  const [oldScripts, scripts] = [readScripts(before), readScripts(after)];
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
      if (!TEST_PACKAGES.has(name) || !/^(file|link|npm):|^\.{0,2}\//.test(String(range))) continue;
      restored[key] = { ...(restored[key] as object), [name]: isRecord(was) ? was[name] : undefined };
    }
  }
  return JSON.stringify(restored) === JSON.stringify(now) ? after : `${JSON.stringify(restored, undefined, 2)}\n`;
}

function restoreMakefile(before: string, after: string, { reach, sources }: Restoring): string {
  const [old, now] = [makeBlocks(before), makeBlocks(after)];
  const recipe = (parts: readonly Part[], key: string): string =>
    joinPartsNamed(parts, key)
      .replace(/^.*\n?/, "")
      .trim();
  const judging = old.filter(
    (part) =>
      part.kind === "rule" &&
      part.names.some((name) => reach.entries.has(name)) &&
      (judges(namePart(part), part.text, recipe(now, namePart(part))) || CHECKING.test(part.text.split("\n")[0] ?? "")),
  );
  if (judging.length === 0) return after;
  let used = judging.map(({ text }) => text).join("\n");
  for (const { kind, names, text } of old.toReversed())
    if (kind === "variable" && used.includes(`${names[0]}`)) used += text;

  /** It differs only in the source files that it lists. */
  const listsSources = (key: string): boolean => {
    const words = (parts: readonly Part[]): string[] =>
      stripConfigText(joinPartsNamed(parts, key))
        .split(" ")
        .filter((word) => !sources.has(word.replace(/.*\/|\..*/g, "")));
    return words(old).join() === words(now).join();
  };
  const judged = (part: Part): boolean => {
    const key = namePart(part);
    if (part.kind === "directive") return /^(-?include|export)\b/.test(key);
    if (/^(\.IGNORE|\.ONESHELL|\.SHELLFLAGS|\.DEFAULT_GOAL|SHELL|MAKEFLAGS|PATH)$/.test(key)) return true;
    const variable =
      part.kind === "variable" &&
      (new RegExp(`\\$[({]${key.replace(/\W/g, ".")}\\b`).test(used) || part.text.startsWith("export"));
    return (variable || judging.some((rule) => namePart(rule) === key)) && !listsSources(key);
  };
  return restoreParts(old, now, judged) ?? after;
}
