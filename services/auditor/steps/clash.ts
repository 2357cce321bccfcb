import type { AuditStepResult } from "../../../machines/auditor.js";
import { requireDefined } from "../../../src/base/errors.js";
import { shortenHash } from "../../../src/base/text/clip.js";
import { deny } from "../../../src/model/findings.js";
import { readCommit } from "../../git/objects.js";
import { hasPassed } from "../command-result.js";
import { type AuditContext, getAuditJob } from "../context.js";
import { runOnCommit } from "../run-on-tree.js";

/** Gates the work on the base that it was written on. If it passes there, it fails only because of what landed since. */
export async function checkForClash(audit: AuditContext): Promise<AuditStepResult> {
  const job = getAuditJob(audit, "gate");
  const { gate, hidden_gate } = job.task;
  const base = requireDefined(job.base, "the attempt's base");
  const work = await readCommit(audit.workspace.repository.git, job.work ?? base);

  const hidden = hidden_gate === undefined ? [] : [{ kind: "hidden_gate", command: hidden_gate }];
  const results = await runOnCommit(audit, work, [{ kind: "gate", command: gate }, ...hidden]);
  const evidence = results.map((result) => ({ ...result.evidence, kind: "own_base" }));
  if (!results.every(hasPassed)) return { evidence };

  const message =
    `The change passes its gate on ${shortenHash(base)}, where it was written, but not together with what other tasks ` +
    "have landed since.";
  const advice = "Make the change again on the new files, keeping theirs.";
  const details = { expected: "a change that passes on the run branch", actual: "it passes only on its own base" };
  return { evidence, findings: [deny("conflict", message, { ...details, advice })] };
}
