// What a person is shown and asked before a run starts, and what they decide then.
import readline from "node:readline/promises";
import { commandToAuthorise } from "../../machines/orchestrator/decide/stop-line.js";
import { BadInput } from "../../src/base/errors.js";
import { suggest } from "../../src/base/text/suggest.js";
import type { Plan } from "../../src/model/task.js";
import { planPreview } from "../../src/projections/waits.js";
import type { Repository } from "../git/repository.js";
import type { RunInputs } from "../inputs/inputs.js";
import type { RunFiles } from "../log/store.js";
import { sendDecision, whoDecides } from "../operations/send-decision.js";
import { say } from "./output.js";

/** Refuses an `--approve` that names anything but a `run` task with a human gate. */
export function checkApprovals({ tasks }: Plan, ids: readonly string[] = []): void {
  for (const id of ids) {
    const task = tasks.find((one) => one.id === id);
    if (!task)
      throw new BadInput(
        `--approve ${id}: the plan has no such task. ${suggest(
          id,
          tasks.map((one) => one.id),
        )}`,
      );
    commandToAuthorise(task);
  }
}

/** Shows the plan if `involve` asks for that, and on a terminal asks whether to start. True if a person said yes. */
export async function presentPlan(
  { plan, settings: { involve = "low" } }: RunInputs,
  signal: AbortSignal,
): Promise<boolean> {
  if (involve === "low") return false;
  say(`${planPreview(plan)}\n`);
  if (!process.stdin.isTTY || !process.stderr.isTTY) return false;
  // Without `terminal`, Ctrl-C stays a signal.
  const prompt = readline.createInterface({ input: process.stdin, output: process.stderr, terminal: false });
  const closed = new Promise<string>((resolve) => prompt.once("close", () => resolve("")));
  const answer = await Promise.race([prompt.question("Start? [y/N] ", { signal }), closed]).finally(() =>
    prompt.close(),
  );
  if (/^y(es)?$/i.test(answer.trim())) return true;
  throw new BadInput("Not started. Change the plan, then run it again.");
}

/** Records what the person decided in advance. An `--approve` that is spent only warns, so the same command resumes. */
export async function decideInAdvance(
  repository: Repository,
  files: RunFiles,
  { confirmed, approve = [] }: { confirmed: boolean; approve?: readonly string[] },
): Promise<void> {
  if (!confirmed && approve.length === 0) return;
  const by = await whoDecides(repository);
  if (confirmed) await sendDecision(files, { kind: "start", by });
  for (const task of new Set(approve)) {
    await sendDecision(files, { kind: "authorise", by, task }).catch((error: unknown) => {
      if (!(error instanceof BadInput)) throw error;
      say(`warning: ${error.message}`);
    });
  }
}
