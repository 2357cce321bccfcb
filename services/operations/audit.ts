import fs from "node:fs";
import path from "node:path";
import { BadInput, describeError } from "../../src/base/errors.js";
import { formatJson } from "../../src/base/text/json.js";
import { limitNotes } from "../../src/model/findings.js";
import type { Audit } from "../../src/projections/audit.js";
import { buildSarif } from "../../src/projections/sarif.js";
import { VERSION } from "../system/version.js";
import { judgeCommit } from "./audit/judge.js";
import { type JudgeOptions, withPreparedAudit } from "./audit/prepare.js";
import { resolveOption } from "./options.js";

export interface AuditChangeOptions extends JudgeOptions {
  /** A file to write the findings to, as SARIF. */
  sarif?: string;
  /** Receives the result before the SARIF file is written, so that a failure to write does not lose it. */
  onResult?: (result: Audit) => void;
}

/** Validates a change that anyone made, with no plan and no agent. */
export async function auditChange(options: AuditChangeOptions): Promise<Audit> {
  const { cwd, sarif } = options;
  const file = resolveOption(cwd, sarif);
  if (file !== undefined && !fs.existsSync(path.dirname(file))) {
    throw new BadInput(`--sarif ${sarif}: its folder does not exist. Make it, or name another file.`);
  }
  const result = await withPreparedAudit(options, async ({ judge, range, head, notes }): Promise<Audit> => {
    const verdict = await judgeCommit(judge, range.mergeBase, head);
    const origin = { uncommitted: range.uncommitted || undefined, staged: options.staged || undefined };
    return { ...verdict, ...limitNotes([...notes, ...(verdict.notes ?? [])]), base: range.base.id, ...origin };
  });
  options.onResult?.(result);
  try {
    if (file !== undefined) fs.writeFileSync(file, `${formatJson(buildSarifReport(result), 2)}\n`);
  } catch (error) {
    throw new BadInput(`--sarif ${sarif} cannot be written: ${describeError(error)}. Name another file.`);
  }
  return result;
}

export function buildSarifReport(result: Audit): object {
  return buildSarif(result, VERSION);
}
