// A project's own scripts and targets cannot be read from a command line, so they are judged by their names.
import { getBaseName } from "../../shell/command.js";
import { findInlineCode } from "../../shell/interpreters.js";
import { indexByName, isAmong } from "../../shell/options.js";
import type { Invocation } from "../../shell/tools.js";

type Names = (command: Invocation) => string[];

const findScriptAfterRun: Names = ({ words }) => (isAmong(words[0], "run run-script task") ? words.slice(1, 2) : []);
const runOrFirst: Names = (command) =>
  command.words[0] === "run" ? findScriptAfterRun(command) : command.words.slice(0, 1);

const TARGETS = indexByName<Names>({
  npm: (command) =>
    isAmong(command.words[0], "start restart test") ? command.words.slice(0, 1) : findScriptAfterRun(command),
  "yarn pnpm bun turbo lerna composer": runOrFirst,
  nx: (command) => [
    ...runOrFirst(command).map((name) => name.replace(/^[^:]*:/, "")),
    ...command.options.getValues("-t --target"),
  ],
  "deno pdm hatch pipenv pixi": findScriptAfterRun,
  "make rake mage gradle mvn run-s run-p npm-run-all": ({ words }) => words.filter((word) => !word.includes("=")),
  "just task invoke poe": ({ words }) => words.slice(0, 1),
});

/** `test:watch` gives test and watch, as do `test-watch` and `testWatch`. */
export function splitScriptName(name: string): string[] {
  return name.split(/[^a-zA-Z\d]+|(?<=[a-z])(?=[A-Z])/).map((part) => part.toLowerCase());
}

/** The names of the scripts and targets that a task runner is asked for. */
export function listScriptTargets(command: Invocation): string[] {
  return (TARGETS.get(command.tool)?.(command) ?? []).filter((name) => !/[/.]/.test(name));
}

/** The name, without its extension, of the file or the Go or Rust program that a command runs. */
export function findProgramFile(command: Invocation): string | undefined {
  const { tool, words, options, path } = command;
  const code = findInlineCode(command);
  let file = code?.from === "file" ? code.file : undefined;
  if (isAmong(tool, "go bun deno")) file = words[0] === "run" ? words[1] : tool === "go" ? undefined : words[0];
  if (tool === "cargo" && words[0] === "run") file = options.getValue("--bin -p --package --example");
  if (!code && path.includes("/") && !/(^|\/)\.?bin\/[^.]*$/.test(path)) file ??= path;
  return file === undefined
    ? undefined
    : getBaseName(file.replace(/\/(main|index)\.\w+$|\/$/, "")).replace(/\.\w+$/, "");
}

/** A name with one of these parts only prepares or checks, whatever else it says: `build:dev`, `release-notes`. */
export const HARMLESS_PARTS = `build test tests spec check lint verify validate typecheck types format fmt clean setup install deps
  generate gen compile bundle dry dryrun plan diff notes help config stop down status migrate seed once ci e2e`;
