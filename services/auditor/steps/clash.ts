import type { AuditStepResult } from "../../../machines/auditor.js";
import { requireDefined } from "../../../src/base/errors.js";
import { shortenHash } from "../../../src/base/text/clip.js";
import { deny } from "../../../src/model/findings.js";
import { readCommit } from "../../git/objects.js";
import { type AuditContext, getAuditJob } from "../context.js";
import { type CommandResult, hasPassed, withCleanCheckout } from "../gates.js";

/** Gates the work on the base that it was written on. If it passes there, it fails only because of what landed since. */
export async function checkForClash(audit: AuditContext): Promise<AuditStepResult> {
  const job = getAuditJob(audit, "gate");
  const { gate, hidden_gate } = job.task;
  const base = requireDefined(job.base, "the attempt's base");
  const work = await readCommit(audit.workspace.repository.git, job.work ?? base);

  const results = await withCleanCheckout(audit, work, async ({ failedSetup, run }): Promise<CommandResult[]> => {
    if (failedSetup) return [failedSetup];
    const first = await run("gate", gate);
    return hasPassed(first) && hidden_gate !== undefined ? [first, await run("hidden_gate", hidden_gate)] : [first];
  });
  const evidence = results.map((result) => ({ ...result.evidence, kind: "own_base" }));
  if (!results.every(hasPassed)) return { evidence };

  const message =
    `The change passes its gate on ${shortenHash(base)}, where it was written, but not together with what other tasks ` +
    "have landed since. Make the change again on the new files, keeping theirs.";
  const details = { expected: "a change that passes on the run branch", actual: "it passes only on its own base" };
  return { evidence, findings: [deny("conflict", message, details)] };
}
