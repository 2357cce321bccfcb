import type { AuditStepResult } from "../../../machines/auditor.js";
import { CannotGoOn } from "../../../src/base/errors.js";
import { describeCure, maySupply } from "../../../src/policies/missing-programs.js";
import { listNeededPrograms } from "../../../src/shell/needed-programs.js";
import { findMissingProgram } from "../../../src/shell/not-found.js";
import { readCommit } from "../../git/objects.js";
import { readProjectFiles } from "../../git/project-files.js";
import { hasPassed } from "../command-result.js";
import { type AuditContext, getAuditJob, getProduct } from "../context.js";
import { withCleanCheckout } from "../gates.js";

/**
 * Stops the run if the gate failed for want of a program that is missing without the change too, and that the task
 * cannot supply. There is then no verdict, so the work is gated again when the run resumes.
 */
export async function checkEnvironment(audit: AuditContext): Promise<AuditStepResult> {
  const { task, setup, head } = getAuditJob(audit, "gate");
  const { git } = audit.workspace.repository;
  const { ending, evidence } = audit.hiddenGate ?? getProduct(audit, "gate");
  const missing = findMissingProgram(evidence.exit, ending.output);
  if (!missing) return {};
  const { kind, command } = evidence;
  const files = await readProjectFiles(git, head);
  if (maySupply({ gate: command, task, setup, ...files }, missing)) return {};

  const isMissingOnHead = await withCleanCheckout(audit, await readCommit(git, head), async ({ failedSetup, run }) => {
    const before = failedSetup ?? (await run(kind, command));
    if (findMissingProgram(before.evidence.exit, before.ending.output)?.name === missing.name) return true;
    // Without the change, the gate may fail before it comes to the program.
    const probe = listNeededPrograms(command, files.scripts).find(({ name }) => name === missing.name)?.probe;
    return !hasPassed(before) && probe !== undefined && !hasPassed(await run("probe", probe));
  });
  if (!isMissingOnHead) return {};
  throw new CannotGoOn(
    `The ${kind.replace("_", " ")} of task ${task.id} cannot start ${missing.name}, with or without the change. ` +
      `No attempt is used. ${describeCure(missing, setup)} ` +
      "After a change to the plan, run `countersign amend`; after one to the config, resume with --reload.",
  );
}
