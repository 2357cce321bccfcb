import type { Git } from "../git/git.js";
import type { RunInputs } from "./inputs.js";

/** A warning for each committed plan or config that holds a hidden gate: every agent's checkout has it. */
export async function warnOfExposedGates(git: Git, base: string, { plan, settings }: RunInputs): Promise<string[]> {
  if (plan.tasks.every((task) => task.hidden_gate === undefined)) return [];
  const files = settings.rulebook.guarded.map((file) => `:(literal)${file}`);
  const found = await git.runOrUndefined(["grep", "-z", "-l", "-i", "-E", "hidden.gate", base, "--", ...files]);
  return (found?.split("\0").filter(Boolean) ?? []).map(
    (entry) =>
      `warning: ${entry.slice(base.length + 1)} is committed, so an agent can read its hidden_gate in the checkout. Keep the file out of git.`,
  );
}
