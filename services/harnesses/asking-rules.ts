// What becomes of a program's rule that would ask a person before a call, when nobody is there to be asked.
import type { Facts } from "../../src/briefs/facts.js";

/**
 * Whether such a rule denies its calls, as it does when the program runs unattended by itself. `pattern` is the command
 * or path that it is about. The audit answers a rule for a whole tool, and one for a command that a person has already
 * written into the plan or approved.
 */
export function needsPerson({ task, approved }: Pick<Facts, "task" | "approved">, pattern: string): boolean {
  const literal = pattern.replace(/:?\*.*/s, "").trim();
  const commands = task.human_gate
    ? approved.filter(({ tool }) => tool === "Bash").map(({ parameters }) => parameters)
    : [];
  const isGranted =
    literal !== "" && [task.gate, ...(task.commands ?? []), ...commands].some((one) => one.includes(literal));
  return /[\p{L}\p{N}]/u.test(pattern) && !isGranted;
}
