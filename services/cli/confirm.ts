import readline from "node:readline/promises";
import type { Plan } from "../../src/model/task.js";
import { formatPlanPreview } from "../../src/projections/waits.js";
import { say } from "./output.js";

/** Shows the plan and asks whether to start. */
export function confirmPlan(plan: Plan, signal: AbortSignal): Promise<boolean | undefined> {
  say(`${formatPlanPreview(plan)}\n`);
  return confirm("Start?", signal);
}

/** Asks for yes or no. Without a terminal, it asks nothing and resolves to undefined. */
export async function confirm(question: string, signal: AbortSignal): Promise<boolean | undefined> {
  if (!process.stdin.isTTY || !process.stderr.isTTY) return undefined;
  // Without `terminal`, Ctrl-C stays a signal.
  const prompt = readline.createInterface({ input: process.stdin, output: process.stderr, terminal: false });
  const closed = new Promise<string>((resolve) => prompt.once("close", () => resolve("")));
  const answer = await Promise.race([prompt.question(`${question} [y/N] `, { signal }), closed]).finally(() =>
    prompt.close(),
  );
  return /^y(es)?$/i.test(answer.trim());
}
