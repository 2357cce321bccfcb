// Writes a list of commands that a person can run next. `status` prints one from its snapshot, so this loads little.
import { nameRunBranch } from "../model/refs.js";

export interface Step {
  command: string;
  why: string;
}

export function formatMergeCommand(run: string): string {
  return `git merge ${nameRunBranch(run)}`;
}

export function formatSteps(steps: readonly Step[]): string {
  const width = Math.min(60, Math.max(0, ...steps.map(({ command }) => command.length)));
  return steps.length > 0
    ? `Next:\n${steps.map(({ command, why }) => `  ${command.padEnd(width)}  # ${why}`).join("\n")}`
    : "";
}
