// Chooses the bash that runs a plan's commands.
import { spawnSync } from "node:child_process";
import path from "node:path";
import { toOneLine } from "../../src/base/text/escape.js";
import { findOverlookedTest } from "../../src/shell/old-bash.js";
import { findProgram } from "./environment.js";

export interface Bash {
  file: string;
  /** Older than 4.1. */
  isOld: boolean;
}

export const NEWER_BASH = "bash 4.1 or later on the PATH, for example with: brew install bash";
const VERSION_TIMEOUT_MS = 10_000;

let chosen: Bash | undefined;

function isOldBash(file: string): boolean {
  const options = { env: { PATH: process.env.PATH }, encoding: "utf8", timeout: VERSION_TIMEOUT_MS } as const;
  return /version ([0-3]\.|4\.0\b)/.test(spawnSync(file, ["--version"], options).stdout ?? "");
}

/** Takes the first bash on the PATH that is not old, or else the first. */
export function findBash(): Bash | undefined {
  if (chosen) return chosen;
  const folders = (process.env.PATH ?? "").split(path.delimiter);
  const files = folders.flatMap((folder) => findProgram("bash", folder) ?? []).map((file) => path.resolve(file));
  const recent = files.find((file) => !isOldBash(file));
  const file = recent ?? files[0];
  return (chosen = file === undefined ? undefined : { file, isOld: recent === undefined });
}

/** Why this machine's bash must not be given a command, if it could report a failure as a success. */
export function explainUnsafeCommand(command: string): string | undefined {
  const test = findOverlookedTest(command);
  if (test === undefined || !findBash()?.isOld) return undefined;
  return `${findBash()?.file} is too old to stop when \`${toOneLine(test, 200)}\` fails, so a failure could pass. Add \`|| exit 1\` after it, or install ${NEWER_BASH}`;
}
