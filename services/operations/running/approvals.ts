// Checks and records what a person decides before a run starts.
import { requireCommandToAuthorise } from "../../../machines/orchestrator/decide/approvals.js";
import { BadInput } from "../../../src/base/errors.js";
import { suggest } from "../../../src/base/text/suggest.js";
import type { Plan } from "../../../src/model/task.js";
import type { Repository } from "../../git/repository.js";
import type { RunFiles } from "../../log/store.js";
import { identifyPerson, sendDecision } from "../decisions/send-decision.js";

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
    requireCommandToAuthorise(task);
  }
}

/** Records what the person decided in advance. An `--approve` that was used already only warns, so the same command can resume. */
export async function decideInAdvance(
  repository: Repository,
  files: RunFiles,
  { confirmed, approve = [], say }: { confirmed: boolean; approve?: readonly string[]; say: (line: string) => void },
): Promise<void> {
  if (!confirmed && approve.length === 0) return;
  const by = await identifyPerson(repository);
  if (confirmed) await sendDecision(files, { kind: "start", by });
  for (const task of new Set(approve)) {
    await sendDecision(files, { kind: "authorise", by, task }).catch((error: unknown) => {
      if (!(error instanceof BadInput)) throw error;
      say(`warning: ${error.message}`);
    });
  }
}
