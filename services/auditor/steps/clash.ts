import type { AuditStepResult } from "../../../machines/auditor.js";
import { requireDefined } from "../../../src/base/errors.js";
import { shortenHash } from "../../../src/base/text/clip.js";
import { deny } from "../../../src/model/findings.js";
import { readCommit } from "../../git/objects.js";
import { type CommandResult, hasPassed } from "../command-result.js";
import { type AuditContext, getAuditJob } from "../context.js";
import { runOnCommit } from "../run-on-tree.js";

/** Gates the work on the base that it was written on, once for the job. */
export async function runOnOwnBase(audit: AuditContext): Promise<CommandResult[]> {
  const { task, work, base } = getAuditJob(audit, "gate");
  const commit = await readCommit(audit.workspace.repository.git, work ?? requireDefined(base, "the attempt's base"));
  const hidden = task.hidden_gate === undefined ? [] : [{ kind: "hidden_gate", command: task.hidden_gate }];
  return (audit.ownBase ??= await runOnCommit(audit, commit, [{ kind: "gate", command: task.gate }, ...hidden]));
}

/** Work that passes on its own base fails only because of what has landed since. */
export async function checkForClash(audit: AuditContext): Promise<AuditStepResult> {
  const base = requireDefined(getAuditJob(audit, "gate").base, "the attempt's base");
  const results = await runOnOwnBase(audit);
  const evidence = results.map((result) => ({ ...result.evidence, kind: "own_base" }));
  if (!results.every(hasPassed)) return { evidence };

  const message =
    `The change passes its gate on ${shortenHash(base)}, where it was written, but not together with what other tasks ` +
    "have landed since.";
  const advice = "Make the change again on the new files, keeping theirs.";
  const details = { expected: "a change that passes on the run branch", actual: "it passes only on its own base" };
  return { evidence, findings: [deny("conflict", message, { ...details, advice })] };
}
