import type { AuditStepResult } from "../../../machines/auditor.js";
import { requireDefined } from "../../../src/base/errors.js";
import { quoteForShell } from "../../../src/base/text/escape.js";
import type { Change } from "../../../src/model/change.js";
import type { CommandResult } from "../command-result.js";
import { type AuditContext, applyRuleLevels, getAuditJob, getProduct } from "../context.js";
import { judgeCommands } from "../gates.js";

/** This is far below any system's limit on the length of one argument. */
const MAX_COMMAND_CHARS = 30_000;

/** Appends the changed files that still exist to the command. Many files are spread over several command lines. */
function buildCommandLines(command: string, changes: readonly Change[]): string[] {
  const lines: string[] = [];
  for (const { path, status } of changes) {
    if (status === "deleted") continue;
    const last = lines.at(-1);
    const line = last !== undefined && last.length < MAX_COMMAND_CHARS ? lines.pop() : command.trimEnd();
    // A name that starts with a dash would be read as a flag.
    lines.push(`${line} ${quoteForShell(path.startsWith("-") ? `./${path}` : path)}`);
  }
  return lines;
}

/** Runs the task's `diagnostics` command on the changed files. */
export async function runDiagnostics(audit: AuditContext): Promise<AuditStepResult> {
  const command = requireDefined(getAuditJob(audit, "gate").task.diagnostics, "the diagnostics command");
  const results: CommandResult[] = [];
  for (const line of buildCommandLines(command, getProduct(audit, "candidate").changes)) {
    results.push(await getProduct(audit, "gateCheckout").run("diagnostics", line));
  }
  const judged = judgeCommands(results, audit.timeout);
  return { ...judged, findings: applyRuleLevels(audit, judged.findings) };
}
