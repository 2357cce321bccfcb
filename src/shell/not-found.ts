// Reads from a failed command's output which program it could not start.
import { splitPlainLines } from "../base/text/excerpt.js";

export interface MissingProgram {
  /** A `command` is looked up on the PATH, a `file` is named by its path, and a `module` is run by `python -m`. */
  kind: "command" | "file" | "module";
  name: string;
}

const NOT_FOUND_EXIT = 127;
/** A program that fails in its own way may mention a missing one in passing, so only its last words count. */
const LAST_LINES = 4;

const MESSAGES: readonly [MissingProgram["kind"], RegExp][] = [
  // Bash, dash and BusyBox, as in `sh: 1: vitest: not found`.
  ["command", /^\S+: (?:(?:line )?\d+: )?(\S+): (?:command )?not found$/],
  // Yarn, Poetry and Bundler.
  ["command", /^(?:bundler: )?command not found: (\S+)$/i],
  ["command", /ERR_PNPM\w+\s+Command "(\S+)" not found/],
  ["command", /^error: Failed to spawn: `(\S+)`/],
  ["command", /^error: no such command: `(\S+)`/],
  ["command", /^(?:\S*env|make\S*): ['‘]?([^\s'’]+)['’]?: No such file or directory$/],
  ["file", /^\S*sh: (?:line \d+: )?(\S+): No such file or directory$/],
  ["module", /^\S*python[\d.]*: No module named ([\w.]+)$/],
];

export function findMissingProgram(exit: number | null, output: string): MissingProgram | undefined {
  if (exit === 0 || exit === null) return undefined;
  const lines = splitPlainLines(output)
    .map((line) => line.trim())
    .filter((line) => line !== "" && line.length < 1000);
  for (const line of (exit === NOT_FOUND_EXIT ? lines : lines.slice(-LAST_LINES)).reverse()) {
    for (const [kind, message] of MESSAGES) {
      const name = message.exec(line)?.[1];
      // The shell uses the same words for a redirection that fails, but another exit code.
      if (name === undefined || (kind === "file" && exit !== NOT_FOUND_EXIT)) continue;
      return { kind: name.includes("/") ? "file" : kind, name };
    }
  }
  return undefined;
}
